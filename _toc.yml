# To add a chapter, copy templates/chapter.ipynb into book/ and add one line here.
format: jb-book
root: book/index
parts:
  - caption: Foundations
    numbered: 2
    chapters:
      - file: book/00-projection
      - file: book/01-nested-models
  - caption: Testing
    numbered: 2
    chapters:
      - file: book/02-f-test
      - file: book/03-t-and-f
      - file: book/04-likelihood-ratio
  - caption: Predicting
    numbered: 2
    chapters:
      - file: book/05-k-fold
      - file: book/06-leave-one-out
      - file: book/07-gcv
      - file: book/08-aic
  - caption: In practice
    numbered: 2
    chapters:
      - file: book/09-beyond-least-squares
      - file: book/10-after-selection
      - file: book/11-your-own-data
  - caption: Appendices
    chapters:
      - file: book/glossary
      - file: book/notation
      - file: book/data
      - file: book/reading-files
      - file: book/other-programs
      - file: book/library
      - file: book/references
