# The Jupyter Book settings that the editions rely on. _config.yml is laid over them.
title: Course book
author: ""
copyright: ""
repository:
  url: ""
  branch: main

only_build_toc_files: true
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints"]

execute:
  execute_notebooks: inline # the only mode in which {eval} works
  timeout: 120
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

latex:
  use_jupyterbook_latex: false # publishing/print lays out the PDF
  latex_documents:
    targetname: book.tex

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinxcontrib.bibtex
    - sphinx_exercise
    - sphinx_proof
    - publishing.extension
  config:
    language: en
    nb_eval_name_regex: ".+" # allow f-strings
    nb_merge_streams: true
    math_numfig: true
    numfig_format:
      figure: Figure %s
    bibtex_reference_style: book
    bibtex_default_style: book
    add_module_names: false
    default_role: literal
    toc_object_entries_show_parents: hide
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_google_docstring: false
    napoleon_use_param: false # types are prose, not links
    napoleon_use_rtype: false
    napoleon_custom_sections: [[Attributes, params_style]]
    html_use_index: false
    html_domain_indices: false
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_favicon: book/_static/favicon.svg
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: [] # the sidebar already has a search box
      use_fullscreen_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: github-dark-high-contrast
