format: jb-book
root: index
parts:
  - caption: The talk
    chapters:
      - file: chapters/resistance
      - file: chapters/bounds
      - file: chapters/experiments
      - file: chapters/regularization
  - caption: Preference reversals
    chapters:
      - file: chapters/decoys
  - caption: Reference
    chapters:
      - file: chapters/scorecard
      - file: chapters/build
      - file: chapters/contributing
      - file: chapters/bibliography
