"""IPython runs this file, as PYTHONSTARTUP, among the chapter's own names."""

__import__("IPython").get_ipython().extension_manager.load_extension(
    "publishing.kernel"
)
