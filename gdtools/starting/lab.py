"""Launch JupyterLab with the course's settings."""

from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp
from traitlets import default


class CurrentInterpreterOnly(KernelSpecManager):
    """Lists only this interpreter's kernel, because other kernels may lack gdcourse."""

    @default("kernel_dirs")
    def no_kernel_dirs(self) -> list[str]:
        return []


def flag_names() -> set[str]:
    """Return the names of JupyterLab's options that take no value."""
    return {*map(str, ServerApp().flags), *map(str, LabApp().flags)}


def open_lab(folder: Path, options: list[str]) -> None:
    """Serve a folder until Ctrl-C, with Jupyter's default address and token."""
    settings = {
        "--ServerApp.root_dir": folder,
        "--ServerApp.kernel_spec_manager_class": f"{__name__}.{CurrentInterpreterOnly.__name__}",
        "--LabApp.default_url": "/lab/tree/00_start_here.ipynb",
    }
    given = {option.partition("=")[0] for option in options}
    defaults = [f"{name}={value}" for name, value in settings.items() if name not in given]
    LabApp.launch_instance([*defaults, *options])
