title: Ranking from pairwise comparisons
author: The pairrank developers
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "**.ipynb", chapters/bookkit]

execute:
  execute_notebooks: "off" # bookkit.extension runs the chapters, with papermill

parse:
  myst_enable_extensions: [amsmath, attrs_inline, colon_fence, deflist, dollarmath, substitution]

bibtex_bibfiles: [references.bib]

sphinx:
  config:
    extensions: # in full, to leave out Thebe, which puts an error in the browser's console
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_multitoc_numbering
      - sphinx_proof
      - sphinx_togglebutton
      - sphinx-mathjax-offline
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinxcontrib.bibtex
      - bookkit.extension
    include_patterns: [index.md, chapters, chapters/*.md, chapters/*.py]
    nb_custom_formats:
      .py: [nbformat.reads, { as_version: 4 }] # the extension hands over a notebook
    nb_render_markdown_format: myst
    nb_merge_streams: true
    nb_code_prompt_show: Show code
    nb_code_prompt_hide: Hide code
    myst_heading_anchors: 3
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    default_role: code
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_use_param: false
    html_title: Ranking from pairwise comparisons
    html_context: { default_mode: auto }
    html_theme_options:
      navbar_persistent: []
      home_page_in_toc: true
      use_download_button: true
