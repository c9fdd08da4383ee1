import { translated } from "../../../lib/language.js";

export const words = translated({
  add: { en: "Add a person", zh: "添加人员" },
  allRoles: { en: "All roles", zh: "全部角色" },
  collections: { en: "Collections that they may use", zh: "可使用的知识库" },
  departments: { en: "Departments", zh: "部门" },
  disable: {
    en: "Disabled: cannot log in, and is given no exams",
    zh: "停用：不能登录，也不会被安排考试",
  },
  disabled: { en: "Disabled", zh: "已停用" },
  done: { en: "Done", zh: "完成" },
  dropSheet: {
    en: "Drop a staff sheet here: Excel, WPS or CSV.",
    zh: "把人员表拖到这里，支持 Excel、WPS 和 CSV。",
  },
  edit: { en: "Edit {name}", zh: "编辑 {name}" },
  firstAdmin: {
    en: "Anyone can use ragq until it has its first person. Add yourself, as an administrator.",
    zh: "添加第一个人员之前，任何人都能使用 ragq。请先把你自己添加为管理员。",
  },
  firstPassword: { en: "First password", zh: "初始密码" },
  firstPasswordHint: {
    en: "Give this to {name}. It works once, and is shown only now.",
    zh: "请把它交给 {name}。此密码只能使用一次，且只显示这一次。",
  },
  headcount: { en: "People", zh: "人数" },
  import: { en: "Import a staff sheet", zh: "导入人员表" },
  importHint: {
    en: "The sheet needs a column of usernames or employee IDs. Names and departments are read too. People who are already here are updated, and nobody is removed.",
    zh: "表格需要有一列用户名或工号，姓名和部门也会一并读取。已有的人员会被更新，不会删除任何人。",
  },
  keepPasswords: {
    en: "First passwords are shown only now. Download them before you reload or leave.",
    zh: "初始密码只显示这一次，请在刷新或离开前下载。",
  },
  newPasswords: {
    en: "Also make new first passwords for people who have not chosen their own",
    zh: "同时为尚未设置密码的人员重新生成初始密码",
  },
  noDepartments: { en: "No departments yet", zh: "还没有部门" },
  noDepartmentsHint: {
    en: "A department appears when a person is put in it.",
    zh: "为人员填写部门后，部门就会出现在这里。",
  },
  none: { en: "Nobody has been added yet", zh: "还没有人员" },
  noneHint: {
    en: "Import the staff list, or add people one by one.",
    zh: "可以导入人员表，也可以逐个添加。",
  },
  noPassword: { en: "No password chosen", zh: "尚未设置密码" },
  outcome: { en: "Outcome", zh: "结果" },
  password: { en: "Password", zh: "密码" },
  passwordHint: {
    en: "Leave it empty, and ragq makes a first password that works once.",
    zh: "留空则由 ragq 生成一个一次性的初始密码。",
  },
  remove: { en: "Remove {name}", zh: "删除 {name}" },
  removeAction: { en: "Remove", zh: "删除" },
  removeHint: {
    en: "Their account and conversations are deleted for good. Their exam results stay.",
    zh: "其账号和对话将被永久删除，考试成绩会保留。",
  },
  removed: { en: "{name} was removed.", zh: "已删除 {name}。" },
  reset: { en: "Reset the password of {name}", zh: "重置 {name} 的密码" },
  resetAction: { en: "Reset", zh: "重置" },
  resetHint: {
    en: "They are logged out everywhere, and get a new first password.",
    zh: "其所有设备都会退出登录，并获得新的初始密码。",
  },
  role: { en: "Role", zh: "角色" },
  row: { en: "Row", zh: "行号" },
  saveReport: { en: "Download the report and passwords", zh: "下载报告和初始密码" },
  searchDepartments: { en: "Search departments", zh: "搜索部门" },
});

export const outcomeWords = translated({
  added: { en: "Added", zh: "已添加" },
  updated: { en: "Updated", zh: "已更新" },
  unchanged: { en: "Unchanged", zh: "未变化" },
  failed: { en: "Failed", zh: "失败" },
});
