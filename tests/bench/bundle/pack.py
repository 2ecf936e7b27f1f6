"""Builds scvhost against PyTorch's wheel, and packs what a machine with only that wheel lacks."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from wheel_libraries import WHEEL_VERSION, library_folders, torch_folder

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
BUILD = ROOT / "build-bundle"
PROGRAMS = ["scvhost", "scvbench", "test_engine", "test_nvrtc", "test_operator"]
MOST_MIB = 50
CUDA_HEADERS = "cuda-toolkit[crt,cccl]"  # Those that the wheel's own CUDA libraries lack


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def install_wheel(folder: Path) -> Path:
    python = folder / "bin" / "python3"
    if not python.exists():
        call(sys.executable, "-m", "venv", folder)
    call(python, "-m", "pip", "install", "--quiet", f"torch=={WHEEL_VERSION}.*", CUDA_HEADERS)
    return python


def build(torch: Path, environment: Path, jobs: int) -> None:
    """The wheel comes first among the prefixes, since the environment has a LibTorch too."""
    os.environ.update(CC="gcc", CXX="g++")
    options = [
        f"-DCMAKE_PREFIX_PATH={torch};{torch.parent / 'nvidia/cu13'};{environment}",
        "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON",
        "--log-level=ERROR",
    ]
    call("cmake", "--fresh", "-S", ROOT, "-B", BUILD, "-G", "Ninja", *options)
    call("ninja", "-C", BUILD, f"-j{jobs}", "all", *PROGRAMS)


def borrowed_libraries(binary: Path, torch: Path, environment: Path) -> set[Path]:
    """Those that the binary needs from the environment, when the wheel supplies all it can."""
    folders = [*library_folders(torch), environment / "lib"]
    search = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(map(str, folders))}
    listing = subprocess.check_output(["ldd", binary], env=search, text=True)
    if "not found" in listing:
        sys.exit(f"{binary.name} needs a library that is nowhere:\n{listing}")
    found = map(Path, re.findall(r"=> (.+) \(0x", listing))
    return {library for library in found if library.is_relative_to(environment)}


def gather(bundle: Path, torch: Path, environment: Path) -> None:
    runtime = bundle / "lib/scvhost/runtime"
    runtime.mkdir(parents=True)
    (bundle / "bin").mkdir()
    shutil.copytree(BUILD / "lib/scvhost/plugins", bundle / "lib/scvhost/plugins")
    shutil.copytree(ROOT / "manifests", bundle / "manifests", ignore=shutil.ignore_patterns("runs"))
    for script in ["trial.py", "rivals.py", "wheel_libraries.py"]:
        shutil.copy(HERE / script, bundle)
    for program in PROGRAMS:
        shutil.copy(BUILD / "bin" / program, bundle / "bin")
    for binary in [*bundle.glob("bin/*"), *bundle.glob("lib/scvhost/plugins/*.so")]:
        call("cmake", f"-Dbinary={binary}", "--log-level=ERROR", "-P", HERE / "forget_paths.cmake")
        call("strip", "--strip-unneeded", binary)
    needed = (borrowed_libraries(bundle / "bin" / name, torch, environment) for name in PROGRAMS)
    for library in set[Path]().union(*needed):
        shutil.copy(library, runtime)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./scv bundle", description=__doc__)
    parser.add_argument("home", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--python", help="a Python that has the wheel; by default one is made")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    environment = arguments.home.absolute() / "build"
    torch = torch_folder(arguments.python or install_wheel(arguments.home / "wheel"))
    build(torch, environment, arguments.jobs)
    with tempfile.TemporaryDirectory() as staging:
        gather(Path(staging, "scvhost-bundle"), torch, environment)
        name = str(BUILD / "scvhost-bundle")
        archive = Path(shutil.make_archive(name, "gztar", staging, "scvhost-bundle"))
    mib = archive.stat().st_size / 2**20
    if mib >= MOST_MIB:
        sys.exit(f"{archive} takes {mib:.1f} MiB, and should be under {MOST_MIB}.")
    print(f"{archive} ({mib:.1f} MiB). On the other machine:")
    print(f"  tar xf {archive.name} && python3 scvhost-bundle/trial.py")


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(str(error))
