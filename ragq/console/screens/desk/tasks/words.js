import { translated } from "../../../lib/language.js";

export const words = translated({
  hint: { en: "The work that ragq does in the background.", zh: "ragq 在后台进行的工作。" },
  none: { en: "No tasks", zh: "没有任务" },
  noneHint: {
    en: "Uploads, exams and evaluations appear here while they run, and for a while after.",
    zh: "上传、出题和评测在进行时会显示在这里，结束后还会保留一段时间。",
  },
  task: { en: "Task", zh: "任务" },
  type: { en: "Type", zh: "类型" },
  anyStatus: { en: "Any status", zh: "全部状态" },
  anyType: { en: "Any type", zh: "全部类型" },
  submitted: { en: "Submitted", zh: "提交时间" },
  took: { en: "Took", zh: "用时" },
  id: { en: "Task ID", zh: "任务 ID" },
  stopTitle: { en: "Stop this task?", zh: "停止这个任务？" },
  stopWarning: {
    en: "“{task}” stops. What it has done stays, and you can retry it later.",
    zh: "“{task}”将停止。已完成的部分会保留，之后可以重试。",
  },
  stop: { en: "Stop", zh: "停止" },
  cancelled: { en: "The task is cancelled.", zh: "任务已取消。" },
  retry: { en: "Retry", zh: "重试" },
  retried: { en: "The task is queued again.", zh: "任务已重新排队。" },
  notRead: {
    en: "{count} file could not be read|{count} files could not be read",
    zh: "{count} 个文件无法读取",
  },
  openResult: { en: "Open the result", zh: "查看结果" },
});

export const statusWords = translated({
  pending: { en: "Queued", zh: "排队中" },
  running: { en: "Running", zh: "进行中" },
  completed: { en: "Done", zh: "已完成" },
  failed: { en: "Failed", zh: "失败" },
  cancelled: { en: "Cancelled", zh: "已取消" },
});

export const typeWords = translated({
  upload: { en: "Upload", zh: "上传" },
  batch_upload: { en: "Upload of several files", zh: "批量上传" },
  watch: { en: "Folder change", zh: "目录变更" },
  sync: { en: "Sync", zh: "同步" },
  reindex: { en: "Reindex", zh: "重建索引" },
  exam_generate: { en: "Writing an exam", zh: "出题" },
  exam_grade: { en: "Marking", zh: "批阅" },
  exam_remark: { en: "Marking again", zh: "重新批阅" },
  eval: { en: "Evaluation", zh: "评测" },
  summary: { en: "Summary", zh: "总结" },
});
