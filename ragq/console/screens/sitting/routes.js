import { isPerson } from "../../lib/session.js";
import { menuWords } from "./menu-words.js";

/** @import { Route } from "../../lib/router.js" */

/** @type {Route[]} */
export const routes = [
  {
    path: "/my-exams",
    role: "reader",
    screen: () => import("./attempts/my-exams.js"),
    menu: { group: "main", label: menuWords.myExams, icon: "exam", when: isPerson },
  },
  { path: "/my-exams/:attempt", role: "reader", screen: () => import("./attempts/result.js") },
  { path: "/my-exams/:attempt/paper", role: "reader", screen: () => import("./attempts/paper.js") },

  {
    path: "/exams",
    role: "editor",
    screen: () => import("./exams/list.js"),
    menu: { group: "training", label: menuWords.exams, icon: "edit" },
  },
  { path: "/exams/generate", role: "editor", screen: () => import("./exams/generate.js") },
  { path: "/exams/import", role: "editor", screen: () => import("./exams/import.js") },
  { path: "/exams/:id", role: "editor", screen: () => import("./exams/exam.js") },
  { path: "/exams/:id/writing", role: "editor", screen: () => import("./exams/writing.js") },
  { path: "/exams/:id/bank", role: "editor", screen: () => import("./exams/bank.js") },
  { path: "/exams/:id/print", role: "editor", screen: () => import("./exams/print.js") },
  { path: "/exams/:id/assign", role: "editor", screen: () => import("./assignments/assign.js") },

  {
    path: "/assignments",
    role: "editor",
    screen: () => import("./assignments/list.js"),
    menu: { group: "training", label: menuWords.assignments, icon: "calendar" },
  },
  { path: "/assignments/:id", role: "editor", screen: () => import("./assignments/results.js") },
  {
    path: "/assignments/:id/people",
    role: "editor",
    screen: () => import("./assignments/people.js"),
  },
  {
    path: "/assignments/:id/people/:attempt",
    role: "editor",
    screen: () => import("./assignments/attempt.js"),
  },
  {
    path: "/assignments/:id/questions",
    role: "editor",
    screen: () => import("./assignments/questions.js"),
  },
  {
    path: "/assignments/:id/review",
    role: "editor",
    screen: () => import("./assignments/review.js"),
  },
  {
    path: "/assignments/:id/settings",
    role: "editor",
    screen: () => import("./assignments/settings.js"),
  },

  {
    path: "/gradings",
    role: "editor",
    screen: () => import("./gradings/list.js"),
    menu: { group: "training", label: menuWords.classSheets, icon: "list" },
  },
  { path: "/gradings/:id", role: "editor", screen: () => import("./gradings/marks.js") },
  {
    path: "/gradings/:id/students",
    role: "editor",
    screen: () => import("./gradings/students.js"),
  },
  {
    path: "/gradings/:id/questions",
    role: "editor",
    screen: () => import("./gradings/questions.js"),
  },

  {
    path: "/people",
    role: "editor",
    screen: () => import("./people/list.js"),
    menu: { group: "training", label: menuWords.people, icon: "people" },
  },
  { path: "/people/departments", role: "editor", screen: () => import("./people/departments.js") },
  { path: "/people/import", role: "editor", screen: () => import("./people/import.js") },
];
