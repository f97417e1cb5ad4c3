"""Draws a NIfTI volume unlit with voxbench and with VTK's GPU mapper, and prints their PSNR.

Needs the wheels vtk, nibabel and numpy; without a display, also Debian's libegl1 and
libgl1-mesa-dri. VTK's box ends at the outer voxel centres, so the volume needs an empty border.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import vtk
from vtk.util import numpy_support

SIZE = 256
REQUIRED_DB = 45.0
COLORS = ((0.9, 0.3, 0.1), (1.0, 1.0, 0.9))
# The values between which opacity rises, and the opacity at the top.
CASES = {
    "surface": (40, 120, 0.6),
    "translucent": (40, 255, 0.02),
    "fog": (0, 255, 0.01),
    "sparse": (112, 125, 0.5),
}

Case = tuple[float, float, float]
Camera = dict[str, Any]


def draw_with_vtk(voxels: Any, to_lps: Any, camera: Camera, case: Case) -> Any:
    spacing = np.linalg.norm(to_lps[:3, :3], axis=0)
    image = vtk.vtkImageData(dimensions=voxels.shape, spacing=spacing)
    image.GetPointData().SetScalars(numpy_support.numpy_to_vtk(voxels.ravel(order="F"), deep=True))
    placement = vtk.vtkMatrix4x4()
    placement.DeepCopy((to_lps / [*spacing, 1]).ravel())

    low, high, top = case
    color, opacity = vtk.vtkColorTransferFunction(), vtk.vtkPiecewiseFunction()
    for value, rgb, alpha in zip((low, high), COLORS, (0, top), strict=True):
        color.AddRGBPoint(value, *rgb)
        opacity.AddPoint(value, alpha)
    look = vtk.vtkVolumeProperty()
    look.SetColor(color)
    look.SetScalarOpacity(opacity)
    look.SetScalarOpacityUnitDistance(spacing.min())
    look.SetInterpolationTypeToLinear()
    mapper = vtk.vtkGPUVolumeRayCastMapper(
        auto_adjust_sample_distances=False, sample_distance=0.5 * spacing.min()
    )
    mapper.SetInputData(image)

    renderer = vtk.vtkRenderer()
    renderer.AddVolume(vtk.vtkVolume(mapper=mapper, property=look, user_matrix=placement))
    view = renderer.GetActiveCamera()
    view.SetPosition(camera["position"])
    view.SetFocalPoint(camera["target"])
    view.SetViewUp(camera["up"])
    view.SetViewAngle(camera["fov"])
    renderer.ResetCameraClippingRange()
    window = vtk.vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)
    window.SetSize(SIZE, SIZE)
    window.AddRenderer(renderer)
    window.Render()
    pixels = vtk.vtkUnsignedCharArray()
    window.GetPixelData(0, 0, SIZE - 1, SIZE - 1, 0, pixels, 0)
    return numpy_support.vtk_to_numpy(pixels).reshape(SIZE, SIZE, 3)[::-1] / 255


def draw_with_voxbench(program: Path, volume: Path, camera: Camera, case: Case) -> Any:
    low, high, top = case
    points = [
        {"value": value, "color": rgb, "opacity": alpha}
        for value, rgb, alpha in zip((low, high), COLORS, (0, top), strict=True)
    ]
    viewport = {
        "size": [SIZE, SIZE],
        "camera": camera,
        "transfer": {"points": points},
        "params": {"lighting": False},
    }
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder) / "picture.npy"
        setting = f"viewports.main={json.dumps(viewport)}"
        subprocess.run([program, "render", volume, "--set", setting, "-o", picture], check=True)
        return np.load(picture)[:, :, :3]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("volume", type=Path)
    parser.add_argument("--voxbench", type=Path, default=Path("target/release/voxbench"))
    arguments = parser.parse_args()
    os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")

    scan: Any = nibabel.load(arguments.volume)
    # Given 8-bit voxels, VTK on a software driver is as far as 33 dB from its own picture of floats.
    voxels = np.asarray(scan.dataobj, dtype=np.float32)
    to_lps = np.diag([-1, -1, 1, 1]) @ scan.affine
    target = (to_lps @ [*((np.array(voxels.shape) - 1) / 2), 1])[:3]
    distance = 2.2 * max(np.linalg.norm(to_lps[:3, :3], axis=0) * voxels.shape)
    position = target + distance * np.array([0.6 * math.cos(0.3), -0.8 * math.cos(0.3), math.sin(0.3)])
    camera = {"position": position.tolist(), "target": target.tolist(), "up": [0, 0, 1], "fov": 30}

    worst = math.inf
    for name, case in CASES.items():
        ours = draw_with_voxbench(arguments.voxbench, arguments.volume, camera, case)
        theirs = draw_with_vtk(voxels, to_lps, camera, case)
        decibels = -10 * math.log10(np.mean((ours - theirs) ** 2))
        print(f"{name:12} {decibels:5.1f} dB")
        worst = min(worst, decibels)
    return 0 if worst >= REQUIRED_DB else 1


if __name__ == "__main__":
    sys.exit(main())
