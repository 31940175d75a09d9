project = html_title = "lecturekit"
author = "The lecturekit maintainers"
extensions = ["myst_nb"]
exclude_patterns = ["_static", "_doctrees"]
nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
myst_update_mathjax = False
mathjax_path = "mathjax/MathJax.js?config=TeX-AMS-MML_HTMLorMML-full"
mathjax2_config = {
    "HTML-CSS": {"availableFonts": [], "preferredFont": None, "webFont": "STIX-Web", "imageFont": None},
    "messageStyle": "none",
}
highlight_language = "python"
html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False}
html_copy_source = False
html_show_copyright = False
html_static_path = ["_static"]
html_js_files = ["scrubber.js"]
html_css_files = ["site.css"]
html_show_search_summary = False  # Summaries are fetched, which a page opened from disk may not do.
