// Words that several of these screens use.
import { translated } from "../../lib/language.js";

export const terms = translated({
  allDepartments: { en: "All departments", zh: "全部部门" },
  answer: { en: "Answer given", zh: "作答" },
  answers: { en: "Answers", zh: "作答数" },
  attempt: { en: "Attempt {number}", zh: "第 {number} 次作答" },
  comment: { en: "Comment", zh: "评语" },
  department: { en: "Department", zh: "部门" },
  due: { en: "Exams to sit", zh: "待参加的考试" },
  employeeId: { en: "Employee ID", zh: "工号" },
  exam: { en: "Exam", zh: "试卷" },
  explanation: { en: "Explanation", zh: "解析" },
  explanationHint: {
    en: "People see this with the key. If you change the key and not this, it is dropped.",
    zh: "与答案一起显示给考生。若修改了答案而未修改解析，解析会被清除。",
  },
  export: { en: "Export", zh: "导出" },
  markOutOf: { en: "Mark out of {most}", zh: "得分（满分 {most}）" },
  marks: { en: "{count} mark|{count} marks", zh: "{count} 分" },
  meanMark: { en: "Mean mark", zh: "平均得分率" },
  name: { en: "Name", zh: "姓名" },
  noDepartment: { en: "No department", zh: "未分部门" },
  nothingWaits: { en: "Nothing waits for review", zh: "没有待复核的作答" },
  page: { en: "page {page}", zh: "第 {page} 页" },
  question: { en: "Question", zh: "题目" },
  questionCount: { en: "{count} question|{count} questions", zh: "{count} 道题" },
  questionNumber: { en: "Question {number}", zh: "第 {number} 题" },
  questions: { en: "Questions", zh: "题目" },
  score: { en: "Score", zh: "得分" },
  searchPeople: { en: "Search by name or department", zh: "按姓名或部门搜索" },
  searchQuestions: { en: "Search questions", zh: "搜索题目" },
  sections: { en: "Sections", zh: "栏目" },
  seeAnswers: { en: "See the answers", zh: "查看作答" },
  skippedRows: {
    en: "These rows are not people, and were left out: {rows}",
    zh: "以下行不是考生，已略过：{rows}",
  },
  template: { en: "Download a template", zh: "下载模板" },
  title: { en: "Title", zh: "标题" },
  toReview: { en: "{count} to review", zh: "{count} 条待复核" },
  username: { en: "Username", zh: "用户名" },
  void: { en: "Void", zh: "已作废" },
});

export const statusWords = translated({
  not_started: { en: "Not started", zh: "未参加" },
  open: { en: "In progress", zh: "作答中" },
  marking: { en: "Being marked", zh: "评分中" },
  review: { en: "Awaiting review", zh: "待复核" },
  marked: { en: "Marked", zh: "已评分" },
  passed: { en: "Passed", zh: "已通过" },
  failed: { en: "Not passed", zh: "未通过" },
});

export const stateWords = translated({
  not_yet_open: { en: "Not open yet", zh: "未开始" },
  open: { en: "Open", zh: "进行中" },
  closed: { en: "Closed", zh: "已结束" },
});

export const ruleWords = translated({
  attempts: { en: "{count} attempt|{count} attempts", zh: "可考 {count} 次" },
  closed: { en: "Closed {moment}", zh: "已于 {moment} 结束" },
  closes: { en: "Closes {moment}", zh: "{moment} 结束" },
  minutes: { en: "{count} minute|{count} minutes", zh: "限时 {count} 分钟" },
  opens: { en: "Opens {moment}", zh: "{moment} 开始" },
  passMark: { en: "Pass mark {percent}%", zh: "及格线 {percent}%" },
  practice: { en: "Practice", zh: "练习" },
});

export const exportWords = translated({
  results: { en: "Results (Excel)", zh: "成绩（Excel）" },
  paper: { en: "Question paper (Word)", zh: "试卷（Word）" },
  key: { en: "Answer key (Word)", zh: "参考答案（Word）" },
  xlsx: { en: "Questions (Excel)", zh: "题目（Excel）" },
  moodle: { en: "Questions (Moodle XML)", zh: "题目（Moodle XML）" },
});
