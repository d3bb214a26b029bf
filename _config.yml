title: Comparing Linear Models
author: "" # your name, for the footer and the title pages
copyright: "2027"
repository:
  url: "" # such as https://github.com/you/your-course
  branch: main
html:
  baseurl: "" # the site's address, such as https://you.github.io/your-course

# The chapters whose solutions `make student` shows, such as [00-projection].
released_solutions: []

# Any other Jupyter Book setting may go here, and wins over publishing/settings.yml.
