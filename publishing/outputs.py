"""What is kept of a cell's outputs."""

from nbformat import NotebookNode


def trim_traceback(output: NotebookNode) -> None:
    """Keep an error's last line, since its frames hold this machine's paths."""
    if output.output_type == "error":
        output.traceback = [f"{output.ename}: {output.evalue}"]


def without_figures(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Leave each figure its plain text alone, since every edition is run afresh."""
    for output in outputs:
        data = output.get("data", {})
        if any(kind.startswith("image/") for kind in data):
            output["data"] = {"text/plain": data.get("text/plain", "")}
            output["metadata"] = {}
    return outputs
