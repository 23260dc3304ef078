import { defineWords } from "../core";

/** Words that any page may need. */
export const commonWords = defineWords({
  en: {
    cancel: "Cancel",
    close: "Close",
    save: "Save",
    delete: "Delete",
    edit: "Edit",
    download: "Download",
    search: "Search",
    more: "Show more",
    loading: "Loading",
    tryAgain: "Try again",
    failed: "This could not be loaded",
    menu: "Menu",
    dropFiles: "Drop files here, or choose them",
    image: "Image",
  },
  zh: {
    cancel: "取消",
    close: "关闭",
    save: "保存",
    delete: "删除",
    edit: "编辑",
    download: "下载",
    search: "搜索",
    more: "显示更多",
    loading: "正在加载",
    tryAgain: "重试",
    failed: "无法加载",
    menu: "菜单",
    dropFiles: "把文件拖到这里，或点击选择",
    image: "图片",
  },
});
