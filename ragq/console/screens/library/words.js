import { translated } from "../../lib/language.js";

export const words = translated({
  library: { en: "Library", zh: "文档库" },
  libraryHint: {
    en: "The documents that answers and exams are made from.",
    zh: "回答和考试都依据这里的文档。",
  },
  folders: { en: "Folders above this one", zh: "上级文件夹" },
  searchByName: { en: "Search by name", zh: "按名称搜索" },
  anyStatus: { en: "All statuses", zh: "全部状态" },
  order: { en: "Order", zh: "排序" },
  byName: { en: "By name", zh: "按名称" },
  newestFirst: { en: "Newest first", zh: "最新在前" },
  size: { en: "Size", zh: "大小" },
  changed: { en: "Changed", zh: "修改时间" },
  documentCount: { en: "{count} document|{count} documents", zh: "{count} 个文档" },
  readOnlyHint: {
    en: "This collection follows a folder elsewhere on the server. Change its files there.",
    zh: "此知识库对应服务器上的另一个文件夹，请在那里修改文件。",
  },
  noDocuments: { en: "No documents here yet", zh: "这里还没有文档" },
  noDocumentsHint: { en: "A trainer can add some.", zh: "培训师可以添加文档。" },
  needAttention: {
    en: "{count} document could not be read or replaced.|{count} documents could not be read or replaced.",
    zh: "有 {count} 个文档未能读取或替换。",
  },
  showThem: { en: "Show them", zh: "查看" },
  partlyRead: { en: "Partly read", zh: "部分未读取" },
  replacementFailed: { en: "Replacement failed", zh: "替换失败" },
  earlierVersionKept: {
    en: "The new file could not be read, so the earlier one is still in use. {reason}",
    zh: "新文件无法读取，仍在使用原来的版本。{reason}",
  },
  keepEarlier: { en: "Keep the earlier version", zh: "保留原版本" },

  pick: { en: "Select {name}", zh: "选择 {name}" },
  pickAll: { en: "Select all", zh: "全选" },
  pickNone: { en: "Clear the selection", zh: "取消选择" },
  picked: { en: "{count} selected", zh: "已选 {count} 项" },
  askAbout: { en: "Ask about this", zh: "就此提问" },
  askAboutThese: { en: "Ask about these", zh: "就所选提问" },
  deleteTitle: { en: "Move to the trash?", zh: "移入回收站？" },
  deleteMessage: {
    en: "Answers will no longer use them. They can be restored from the trash.",
    zh: "回答将不再使用这些文档。你可以从回收站恢复它们。",
  },
  moveToTrash: { en: "Move to the trash", zh: "移入回收站" },
  trashed: {
    en: "{count} document is in the trash.|{count} documents are in the trash.",
    zh: "已将 {count} 个文档移入回收站。",
  },

  sync: { en: "Look for changes in the server's folders", zh: "检查服务器文件夹的变化" },
  synced: {
    en: "{added} added, {changed} changed and {gone} gone.",
    zh: "新增 {added} 个，修改 {changed} 个，移除 {gone} 个。",
  },

  newCollection: { en: "New collection", zh: "新建知识库" },
  newCollectionHint: {
    en: "People can be given some collections and not others.",
    zh: "可以按知识库设置每个人能看到的内容。",
  },
  create: { en: "Create", zh: "创建" },
  deleteCollection: { en: "Delete the collection", zh: "删除知识库" },
  deleteCollectionTitle: { en: "Delete the collection “{name}”?", zh: "删除知识库“{name}”？" },
  deleteCollectionMessage: {
    en: "Its documents go to the trash, from which they can be restored.",
    zh: "其中的文档会移入回收站，之后可以恢复。",
  },
  collectionDeleted: { en: "The collection is deleted.", zh: "知识库已删除。" },

  upload: { en: "Upload", zh: "上传" },
  uploadTo: { en: "Upload to {folder}", zh: "上传到 {folder}" },
  dropHint: {
    en: "Drop files or folders here: PDF, Word, Excel, PowerPoint, text, pictures and more.",
    zh: "把文件或文件夹拖到这里：支持 PDF、Word、Excel、PowerPoint、文本、图片等。",
  },
  fileCount: { en: "{count} file|{count} files", zh: "{count} 个文件" },
  uploads: { en: "Uploads", zh: "上传情况" },
  uploading: { en: "{done} of {total} done", zh: "已完成 {done}/{total}" },
  uploadsEnded: { en: "{ready} of {total} added", zh: "已添加 {ready}/{total}" },
  cancelRest: { en: "Cancel the rest", zh: "取消其余文件" },
  alreadyThere: {
    en: "{count} file has the name of a document that is there. Replace it? The old one goes to the trash.|{count} files have the names of documents that are there. Replace them? The old ones go to the trash.",
    zh: "有 {count} 个文件与已有文档同名。要替换吗？原文档会移入回收站。",
  },
  replace: { en: "Replace", zh: "替换" },
  replaceAll: { en: "Replace all", zh: "全部替换" },
  keepOld: { en: "Keep what is there", zh: "保留原文档" },
  tooLarge: { en: "It is larger than the limit of {limit} MB.", zh: "超过了 {limit} MB 的上限。" },
  showMore: { en: "Show more", zh: "显示更多" },

  views: { en: "Views of the document", zh: "文档视图" },
  whatWasRead: { en: "What was read", zh: "读取的内容" },
  original: { en: "Original", zh: "原件" },
  openInLibrary: { en: "Open in the library", zh: "在文档库中打开" },
  page: { en: "Page {number}", zh: "第 {number} 页" },
  passageCount: { en: "{count} passage|{count} passages", zh: "{count} 个段落" },
  showEarlier: { en: "Show what comes before", zh: "显示前文" },
  showLater: { en: "Show what follows", zh: "显示后文" },
  notRead: { en: "Not everything in the file was read:", zh: "文件中有部分内容未能读取：" },
  noText: { en: "No text has been read", zh: "没有读取到文字" },
  beingRead: { en: "This document is being read…", zh: "正在读取此文档…" },
  passageChanged: {
    en: "The document has changed, and no longer has the passage that was cited.",
    zh: "文档已更新，其中已没有被引用的段落。",
  },
  gone: {
    en: "This document has been moved or deleted. This is what it said.",
    zh: "此文档已被移动或删除。以下是它当时的内容。",
  },

  trash: { en: "Trash", zh: "回收站" },
  trashHint: {
    en: "Files that were deleted or replaced are kept for {count} day.|Files that were deleted or replaced are kept for {count} days.",
    zh: "已删除或被替换的文件会保留 {count} 天。",
  },
  trashIsEmpty: { en: "The trash is empty", zh: "回收站是空的" },
  deleted: { en: "Deleted", zh: "删除时间" },
  restore: { en: "Restore", zh: "恢复" },
  restored: {
    en: "{count} file is restored.|{count} files are restored.",
    zh: "已恢复 {count} 个文件。",
  },
  placeTakenTitle: { en: "Replace what is there now?", zh: "替换现有文件？" },
  placeTakenMessage: {
    en: "Another file has taken the place of each of these. It will go to the trash.",
    zh: "以下位置已有其他文件，它们会被移入回收站。",
  },
  destroy: { en: "Delete for good", zh: "永久删除" },
  destroyTitle: { en: "Delete for good?", zh: "永久删除？" },
  emptyTrash: { en: "Empty the trash", zh: "清空回收站" },
  emptyTrashTitle: { en: "Delete everything in the trash?", zh: "删除回收站中的全部文件？" },
  noUndo: { en: "This cannot be undone.", zh: "此操作无法撤销。" },
});

export const statusNames = translated({
  ready: { en: "Ready", zh: "就绪" },
  indexing: { en: "Indexing", zh: "索引中" },
  pending: { en: "Waiting", zh: "等待中" },
  failed: { en: "Failed", zh: "失败" },
});

export const uploadStateNames = translated({
  exists: { en: "Already there", zh: "已存在" },
  failed: { en: "Failed", zh: "失败" },
  sending: { en: "Sending", zh: "上传中" },
  reading: { en: "Being read", zh: "读取中" },
  waiting: { en: "Waiting", zh: "等待中" },
  ready: { en: "Ready", zh: "就绪" },
  skipped: { en: "Skipped", zh: "已跳过" },
});
