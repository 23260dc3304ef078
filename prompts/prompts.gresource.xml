<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/cadre/prompts">
    <file>en/board.txt</file>
    <file>en/model.txt</file>
    <file>en/profile.txt</file>
    <file>en/reading.txt</file>
    <file>en/roles.txt</file>
    <file>en/tools.txt</file>
    <file>en/turn.txt</file>
    <file>en/workspace.txt</file>
    <file>zh/board.txt</file>
    <file>zh/model.txt</file>
    <file>zh/profile.txt</file>
    <file>zh/reading.txt</file>
    <file>zh/roles.txt</file>
    <file>zh/tools.txt</file>
    <file>zh/turn.txt</file>
  </gresource>
</gresources>
