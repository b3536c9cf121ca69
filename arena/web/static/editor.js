// A text editor for one source file: CodeMirror where the host has it, and else a text area.
"use strict";

const LANGUAGES = {
  python: { title: "Python", file: "bot.py", mode: "python", indent: 4 },
  cpp: { title: "C++", file: "bot.cpp", mode: "text/x-c++src", indent: 4 },
  java: { title: "Java", file: "Bot.java", mode: "text/x-java", indent: 4 },
  js: { title: "JavaScript", file: "bot.mjs", mode: "javascript", indent: 2 },
};

class RichEditor {
  #faulty = null;

  constructor(parent, onChange) {
    this.view = CodeMirror(parent, {
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      autoCloseBrackets: true,
      viewportMargin: 1000, // the browser's own search finds only what is drawn
      screenReaderLabel: "Source code",
      extraKeys: {
        Tab: (view) => view.execCommand(view.somethingSelected() ? "indentMore" : "insertSoftTab"),
        "Shift-Tab": "indentLess",
        Backspace: (view) => {
          const { line, ch } = view.getCursor();
          const afterIndent = ch > 0 && !view.somethingSelected() && view.getLine(line).search(/[^ ]|$/) === ch;
          return afterIndent ? view.execCommand("indentLess") : CodeMirror.Pass;
        },
        "Ctrl-/": (view) => view.toggleComment({ indent: true }),
        "Cmd-/": (view) => view.toggleComment({ indent: true }),
      },
    });
    // A line that wraps goes on under its own indentation.
    this.view.on("renderLine", (view, line, row) => {
      const hang = CodeMirror.countColumn(line.text, null, view.getOption("tabSize")) + 2;
      Object.assign(row.style, { textIndent: `-${hang}ch`, paddingLeft: `calc(${hang}ch + 4px)` });
    });
    new ResizeObserver(() => this.view.refresh()).observe(parent);
    this.view.on("changes", () => {
      this.mark(null);
      onChange();
    });
  }

  get text() {
    return this.view.getValue();
  }

  // Begins another file, with no history.
  open(text, { mode, indent }) {
    this.mark(null);
    this.view.swapDoc(CodeMirror.Doc(text, mode));
    for (const option of ["indentUnit", "tabSize"]) this.view.setOption(option, indent);
  }

  replace(text) {
    this.view.setValue(text);
  }

  undo() {
    this.view.undo();
  }

  // Colours a line, counted from 1, and scrolls to it.
  mark(line) {
    if (this.#faulty) this.view.removeLineClass(this.#faulty, "wrap", "faulty");
    this.#faulty = line && this.view.addLineClass(Math.min(line, this.view.lineCount()) - 1, "wrap", "faulty");
    // Only once the log has taken its room from the editor.
    if (line) requestAnimationFrame(() => this.view.scrollIntoView({ line: line - 1, ch: 0 }, 60));
  }

  goTo(line) {
    this.view.focus();
    this.view.setCursor(line - 1, this.view.getLine(line - 1)?.search(/\S|$/) ?? 0);
    this.mark(line);
  }
}

class PlainEditor {
  constructor(parent, onChange) {
    this.area = Object.assign(document.createElement("textarea"), {
      spellcheck: false,
      autocapitalize: "off",
      wrap: "off",
      ariaLabel: "Source code",
      oninput: onChange,
      onkeydown: (event) => this.#indent(event),
    });
    parent.append(this.area);
  }

  get text() {
    return this.area.value;
  }

  open(text, { indent }) {
    this.area.value = text;
    this.area.setSelectionRange(0, 0);
    this.unit = " ".repeat(indent);
  }

  replace(text) {
    this.area.select();
    this.#type(text);
  }

  undo() {
    this.area.focus();
    document.execCommand("undo");
  }

  mark(line) {
    if (!line) return;
    const height = Number.parseFloat(getComputedStyle(this.area).lineHeight);
    this.area.scrollTop = line * height - this.area.clientHeight / 2;
  }

  goTo(line) {
    const lines = this.text.split("\n").slice(0, line);
    const end = lines.join("\n").length;
    this.area.focus();
    this.area.setSelectionRange(end - lines.at(-1).length, end);
    this.mark(line);
  }

  #indent(event) {
    const { selectionStart, selectionEnd } = this.area;
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    const line = this.text.slice(0, selectionStart).split("\n").at(-1);
    const typed = { Tab: selectionStart === selectionEnd && this.unit, Enter: `\n${line.match(/^[ \t]*/)[0]}` }[event.key];
    if (!typed) return;
    event.preventDefault();
    this.#type(typed);
  }

  // Unlike setting the value, this keeps the browser's undo.
  #type(text) {
    this.area.focus();
    document.execCommand("insertText", false, text);
  }
}

const Editor = window.CodeMirror ? RichEditor : PlainEditor;
