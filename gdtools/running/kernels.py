"""Run a notebook in a fresh kernel."""

import logging
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from . import processes
from .notebooks import clear_outputs, describe_cell

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# nbclient logs each error that it raises. The commands report those errors themselves.
_SILENT_LOGGER = logging.Logger("gdcourse", level=logging.CRITICAL)


@contextmanager
def kernel(notebook: NotebookNode, folder: Path, setup_code: str = "") -> Iterator[NotebookClient]:
    """Start a kernel of the current interpreter in `folder`, ignoring the notebook's kernelspec."""
    ensure_event_loop(prefer_selector_loop=True)  # ZeroMQ cannot use Windows's default loop
    with TemporaryDirectory(prefix="gdcourse-", ignore_cleanup_errors=True) as ipython_dir:
        manager = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(Path(ipython_dir, "kernel.json")),
            cache_ports=True,  # kernels that start together must not pick the same ports
            log=_SILENT_LOGGER,
        )
        client = NotebookClient(
            notebook, manager, record_timing=False, shutdown_kernel="immediate", log=_SILENT_LOGGER
        )
        with client.setup_kernel(
            cleanup_kc=True,
            cwd=folder,
            env={**os.environ, "IPYTHONDIR": ipython_dir},  # no personal start-up files
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ):
            if setup_code:
                connection: Any = client.kc
                connection.execute(setup_code, silent=True, stop_on_error=False)
            yield client


def _execute_cells(client: NotebookClient) -> Iterator[tuple[int, str]]:
    """Run the cells until the kernel dies. Yield the index and a description of each failure."""
    for index, cell in enumerate(client.nb.cells):
        try:
            client.execute_cell(cell, index)
        except DeadKernelError:
            yield index, "crashed the kernel"
            return
        except CellExecutionError as error:
            yield index, _describe_error(error)
        else:  # an error while rendering a figure appears only in the outputs
            errors = [output for output in cell.get("outputs", []) if "ename" in output]
            if errors and "raises-exception" not in cell.metadata.get("tags", []):
                yield index, _describe_error(errors[0])


def _describe_error(error: CellExecutionError | NotebookNode) -> str:
    if error.ename == "StdinNotImplementedError":
        return "called input(), which nobody is there to answer"
    # Remove IPython's temporary file name for the cell.
    reason = re.sub(r"\(\d+\.py, ", "(", error.evalue[:500])
    return f"raised {error.ename}: {reason}"


def execute(
    notebook: NotebookNode, folder: Path, stop: Event | None = None, setup_code: str = ""
) -> None:
    """Run a notebook in a folder and replace its outputs. Raise a ValueError if a cell fails.

    `setup_code` runs silently before the first cell.
    """
    clear_outputs(notebook)
    with kernel(notebook, folder, setup_code) as client:
        manager: Any = client.km
        ipython_dir = str(Path(manager.connection_file).parent)
        with closing(processes.Watchdog(manager.provisioner.pid, ipython_dir, stop or Event())):
            for index, failure in _execute_cells(client):
                raise ValueError(f"{describe_cell(notebook.cells[index], index)} {failure}")
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = _clean_outputs(cell.outputs)


def _clean_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Remove widget views, which need a running kernel, and merge consecutive stream outputs."""
    kept: list[NotebookNode] = []
    for output in outputs:
        output.get("data", {}).pop(_WIDGET_VIEW, None)
        if output.output_type == "stream" and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept
