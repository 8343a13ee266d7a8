format: jb-book
root: index
parts:
  - caption: Ranking from comparisons
    chapters:
      - file: chapters/season
      - file: chapters/ligue1
      - file: chapters/btl_model
      - file: chapters/least_squares
      - file: chapters/arena
      - file: chapters/arena_published
  - caption: The talk
    chapters:
      - file: chapters/resistance
      - file: chapters/bounds
      - file: chapters/experiments
      - file: chapters/regularization
      - file: chapters/few_comparisons
      - file: chapters/default
      - file: chapters/accuracy
      - file: chapters/beyond_pairs
      - file: chapters/solver
  - caption: Preference reversals
    chapters:
      - file: chapters/decoys
      - file: chapters/coupled_network
      - file: chapters/doing_better
      - file: chapters/real_reversals
  - caption: Your own rankings
    chapters:
      - file: chapters/drift
      - file: chapters/error_bars
      - file: chapters/votes
      - file: chapters/what_next
      - file: chapters/your_data
  - caption: Reference
    chapters:
      - file: chapters/scorecard
      - file: chapters/notation
      - file: chapters/command
      - file: chapters/python
      - file: chapters/build
      - file: chapters/contributing
      - file: chapters/bibliography
