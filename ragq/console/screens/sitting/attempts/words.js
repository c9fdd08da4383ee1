import { translated } from "../../../lib/language.js";

export const words = translated({
  allAnswered: { en: "You have answered every question.", zh: "所有题目均已作答。" },
  answered: { en: "{answered} of {total} answered", zh: "已答 {answered}/{total}" },
  attemptsLeft: { en: "{count} attempt left|{count} attempts left", zh: "还可考 {count} 次" },
  check: { en: "Check", zh: "核对答案" },
  comment: { en: "Trainer's comment", zh: "培训师评语" },
  continue: { en: "Continue", zh: "继续作答" },
  flag: { en: "Flag question {number}", zh: "标记第 {number} 题" },
  flagged: { en: "flagged", zh: "已标记" },
  handedIn: { en: "Handed in {moment}", zh: "交卷时间 {moment}" },
  handIn: { en: "Hand in", zh: "交卷" },
  handInHint: { en: "You cannot change your answers afterwards.", zh: "交卷后不能再修改答案。" },
  handInNow: { en: "Hand in your answers?", zh: "确定交卷吗？" },
  handInOffline: {
    en: "There is no connection, so you have not handed in. Your answers are kept here. Try again shortly.",
    zh: "网络未连接，尚未交卷。答案已保留在本机，请稍后重试。",
  },
  keysAfterClose: {
    en: "The right answers are shown once the exam has closed.",
    zh: "考试结束后公布正确答案。",
  },
  keysAfterHandIn: {
    en: "The right answers are shown after your last attempt, or once the exam has closed.",
    zh: "用完考试次数或考试结束后公布正确答案。",
  },
  keysNever: { en: "The right answers are not shown for this exam.", zh: "此考试不公布正确答案。" },
  leftUnsaved: {
    en: "Some answers are not saved yet. Open the exam again when you are connected.",
    zh: "有答案尚未保存。网络恢复后请重新打开考试。",
  },
  lost: {
    en: "{count} answer did not reach ragq before the end, and was not counted.|{count} answers did not reach ragq before the end, and were not counted.",
    zh: "有 {count} 道题的答案未能在结束前保存，没有计入。",
  },
  marking: {
    en: "Your written answers are being marked. The score may still rise.",
    zh: "主观题正在评分，分数可能还会提高。",
  },
  minutesLeft: {
    en: "Less than {count} minute is left.|Less than {count} minutes are left.",
    zh: "剩余时间不足 {count} 分钟。",
  },
  missed: { en: "Missed", zh: "缺考" },
  none: { en: "You have no exams", zh: "你还没有考试" },
  noneHint: {
    en: "An exam appears here when a trainer gives it to you.",
    zh: "培训师为你安排考试后，会显示在这里。",
  },
  notAnswered: { en: "not answered", zh: "未作答" },
  notMarked: { en: "Not marked yet", zh: "尚未评分" },
  notSaved: { en: "Not saved", zh: "未保存" },
  partlyRight: { en: "Partly right", zh: "部分正确" },
  practiceHint: {
    en: "Press Check to see the right answer. Your answer is then final.",
    zh: "点击“核对答案”即可查看正确答案，之后不能再修改。",
  },
  progress: { en: "Your progress", zh: "答题卡" },
  provisional: { en: "Provisional", zh: "暂定" },
  ranOut: {
    en: "Time ran out, and the answers that were saved were handed in.",
    zh: "考试时间已到，已保存的答案已自动提交。",
  },
  reread: { en: "Worth reading again", zh: "建议重读" },
  result: { en: "See the result", zh: "查看成绩" },
  retry: { en: "Sit it again", zh: "再考一次" },
  retrying: {
    en: "{count} answer is not saved. Trying again…|{count} answers are not saved. Trying again…",
    zh: "{count} 道题尚未保存，正在重试…",
  },
  review: {
    en: "A trainer will check some of your answers. The score may still change.",
    zh: "部分答案有待培训师复核，分数可能还会变化。",
  },
  right: { en: "Right", zh: "正确" },
  saved: { en: "All saved", zh: "已全部保存" },
  savedHint: { en: "Your answers are saved as you give them.", zh: "作答内容会自动保存。" },
  saving: { en: "Saving…", zh: "正在保存…" },
  search: { en: "Search my exams", zh: "搜索我的考试" },
  start: { en: "Start", zh: "开始考试" },
  startClock: {
    en: "The clock keeps running if you leave, and what is saved is handed in when time is up.",
    zh: "离开页面后计时不会暂停，时间到时会自动提交已保存的答案。",
  },
  startHint: {
    en: "You have {count} minute.|You have {count} minutes.",
    zh: "限时 {count} 分钟。",
  },
  startNow: { en: "Start “{title}”?", zh: "开始“{title}”？" },
  timeIsUp: { en: "Time is up", zh: "时间到" },
  timeLeft: { en: "Time left", zh: "剩余时间" },
  unanswered: {
    en: "{count} question is not answered: {numbers}|{count} questions are not answered: {numbers}",
    zh: "还有 {count} 道题未答完：{numbers}",
  },
  unchecked: { en: "{count} not checked", zh: "{count} 道题未核对" },
  wrong: { en: "Wrong", zh: "错误" },
});
