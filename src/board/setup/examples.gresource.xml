<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cadre/examples">
    <file compressed="true">sales-en/inbox/request.md</file>
    <file compressed="true">sales-en/inbox/sales.json</file>
    <file compressed="true">sales-zh/inbox/request.md</file>
    <file compressed="true">sales-zh/inbox/sales.json</file>
    <file compressed="true">interviews-zh/inbox/01-退休读者.txt</file>
    <file compressed="true">interviews-zh/inbox/02-备考学生.txt</file>
    <file compressed="true">interviews-zh/inbox/03-幼儿家长.txt</file>
    <file compressed="true">interviews-zh/inbox/04-上班族.txt</file>
    <file compressed="true">interviews-zh/inbox/05-图书管理员.txt</file>
    <file compressed="true">interviews-zh/inbox/request.md</file>
  </gresource>
</gresources>
