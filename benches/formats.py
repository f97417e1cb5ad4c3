"""Times each format's reader beside the usual Python one, at a usual size and ten times that.

    pip install imagecodecs mrcfile netCDF4 nibabel pydicom pyjpegls pylibjpeg-openjpeg \
        SimpleITK tifffile vtk zarr
    python benches/formats.py [FORMAT...]

Files are written to a temporary folder and read from the page cache. Each time is the best of five.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import mrcfile
import netCDF4
import nibabel
import numpy as np
import pydicom
import SimpleITK
import tifffile
import vtk
import zarr
from numpy.typing import NDArray
from pydicom import uid
from vtk.util import numpy_support

Volume = NDArray[np.int16]
RUNS = 5
EDGE = 512
USUAL_DEPTH = 64
MIB = 1 << 20


def scan(depth: int) -> Volume:
    """A noisy disc in empty air, which compresses about as well as a CT scan."""
    y, x = np.mgrid[-1 : 1 : EDGE * 1j, -1 : 1 : EDGE * 1j]
    inside = np.hypot(x, y) < 0.8
    body = ((1000 + 300 * np.sin(9 * x) * np.cos(7 * y)) * inside).astype(np.int16)
    volume = np.random.default_rng(1).integers(0, 24, (depth, EDGE, EDGE), dtype=np.int16)
    volume *= inside
    volume += body
    return volume


def write_nifti(path: Path, volume: Volume) -> None:
    nibabel.save(nibabel.Nifti1Image(volume.T, np.eye(4)), path)


def read_nifti(path: Path) -> Any:
    return np.asarray(nibabel.Nifti1Image.from_filename(path, mmap=False).dataobj)


def write_itk(path: Path, volume: Volume, compress: bool = False) -> None:
    SimpleITK.WriteImage(SimpleITK.GetImageFromArray(volume), path, compress, 1)


def write_dicom(path: Path, volume: Volume, syntax: uid.UID | None = None) -> None:
    """Repeats one encoded slice, because encoding is slow and decoding gains nothing by it."""
    path.mkdir()
    image = pydicom.Dataset()
    image.SOPClassUID, image.Modality = uid.CTImageStorage, "CT"
    image.StudyInstanceUID, image.SeriesInstanceUID = uid.generate_uid(), uid.generate_uid()
    image.ImageOrientationPatient, image.PixelSpacing = [1, 0, 0, 0, 1, 0], [1, 1]
    image.set_pixel_data(volume[0], "MONOCHROME2", 16)
    if syntax:
        image.compress(syntax)
    for z in range(len(volume)):
        image.SOPInstanceUID, image.ImagePositionPatient = uid.generate_uid(), [0, 0, z]
        image.save_as(path / f"{z}.dcm", enforce_file_format=True)


def read_dicom(path: Path) -> Any:
    return SimpleITK.ReadImage(SimpleITK.ImageSeriesReader.GetGDCMSeriesFileNames(str(path)))


def write_vti(path: Path, volume: Volume) -> None:
    image = vtk.vtkImageData()
    image.SetDimensions(*volume.shape[::-1])
    image.GetPointData().SetScalars(numpy_support.numpy_to_vtk(volume.ravel()))
    writer = vtk.vtkXMLImageDataWriter()
    writer.SetFileName(str(path))
    writer.SetInputData(image)
    writer.SetCompressionLevel(1)
    writer.Write()


def read_vti(path: Path) -> Any:
    reader = vtk.vtkXMLImageDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def write_zarr(path: Path, volume: Volume) -> None:
    zarr.create_array(path, data=volume, chunks=(64, 128, 128))


def write_netcdf(path: Path, volume: Volume) -> None:
    with netCDF4.Dataset(path, "w") as file:
        for name, size in zip("zyx", volume.shape, strict=True):
            file.createDimension(name, size)
        file.createVariable("v", "i2", tuple("zyx"), compression="zlib", complevel=1)[:] = volume


def read_netcdf(path: Path) -> Any:
    with netCDF4.Dataset(path) as file:
        return file["v"][:]


@dataclass
class Case:
    name: str
    file: str
    write: Callable[[Path, Volume], object]
    peer: str
    read: Callable[[Path], object]


def dicom_case(name: str, syntax: uid.UID | None) -> Case:
    return Case(name, "series", partial(write_dicom, syntax=syntax), "SimpleITK", read_dicom)


def itk_case(name: str, file: str, compress: bool) -> Case:
    return Case(name, file, partial(write_itk, compress=compress), "SimpleITK", SimpleITK.ReadImage)


def tiff_case(name: str, compression: str | None) -> Case:
    write = partial(tifffile.imwrite, compression=compression)
    return Case(name, "a.tif", write, "tifffile", tifffile.imread)


CASES = [
    Case("NIfTI", "a.nii", write_nifti, "nibabel", read_nifti),
    Case("NIfTI, gzip", "a.nii.gz", write_nifti, "nibabel", read_nifti),
    itk_case("NRRD", "a.nrrd", False),
    itk_case("NRRD, gzip", "a.nrrd", True),
    itk_case("MetaImage, zlib", "a.mha", True),
    Case("NumPy", "a.npy", np.save, "NumPy", np.load),
    Case("MRC", "a.mrc", mrcfile.write, "mrcfile", mrcfile.read),
    dicom_case("DICOM", None),
    dicom_case("DICOM, RLE", uid.RLELossless),
    dicom_case("DICOM, JPEG-LS", uid.JPEGLSLossless),
    dicom_case("DICOM, JPEG 2000", uid.JPEG2000Lossless),
    tiff_case("TIFF", None),
    tiff_case("TIFF, Deflate", "zlib"),
    tiff_case("TIFF, LZW", "lzw"),
    Case("VTI, zlib", "a.vti", write_vti, "VTK", read_vti),
    Case("Zarr, Zstandard", "a.zarr", write_zarr, "zarr", lambda path: zarr.open_array(path)[:]),
    Case("NetCDF-4, zlib", "a.nc", write_netcdf, "netCDF4", read_netcdf),
]


def measure(case: Case, volume: Volume, command: list[str]) -> str:
    """One row of the table."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / case.file
        case.write(path, volume)
        runs = [json.loads(subprocess.check_output([*command, str(path)])) for _ in range(RUNS)]
        ours = min(runs, key=lambda run: run["seconds"])
        theirs = min(timeit.repeat(partial(case.read, path), number=1, repeat=RUNS))
    written = volume[0] if case.file == "series" else volume
    if ours["dims"] != list(volume.shape[::-1]) or not np.isclose(ours["mean"], written.mean()):
        raise SystemExit(f"{case.name} was misread: {ours}")
    peak = f"{ours['peak_bytes'] / MIB:.0f}" if ours["peak_bytes"] else ""
    times = f"{ours['seconds'] * 1e3:.0f} | {case.peer} | {theirs * 1e3:.0f}"
    return f"| {case.name} | {volume.nbytes // MIB} | {times} | {theirs / ours['seconds']:.1f} | {peak} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", help="only the cases whose names contain one of these")
    parser.add_argument("--program", help="a built benches/formats.rs, in place of `cargo bench`")
    arguments = parser.parse_args()
    cargo = [shutil.which("cargo") or "cargo", "bench", "--quiet", "--bench", "formats", "--"]
    command = [arguments.program] if arguments.program else cargo
    volume = scan(10 * USUAL_DEPTH)
    print("| Format | Voxels, MiB | voxbench, ms | Peer | Peer, ms | Speed-up | Peak, MiB |")
    print("|---|--:|--:|---|--:|--:|--:|")
    for case in CASES:
        if any(word in case.name for word in arguments.formats or [""]):
            for depth in (USUAL_DEPTH, len(volume)):
                print(measure(case, volume[:depth], command), flush=True)


if __name__ == "__main__":
    main()
