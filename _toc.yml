format: jb-book
root: index
parts:
  - caption: Reference
    chapters:
      - file: chapters/scorecard
      - file: chapters/build
      - file: chapters/contributing
      - file: chapters/bibliography
