"""From an image file to its layer of vessels and rays."""

from woodcore.anatomy.layer import Layer, Outline
from woodcore.anatomy.rays import find_rays
from woodcore.anatomy.streaks import are_split, without_streaks
from woodcore.anatomy.surface import prepare
from woodcore.anatomy.vessels import find_vessels
from woodcore.collection.reader import read_image

_LEAST_SIDE = 48
_TOO_LITTLE = "The picture shows too little wood."


def find_layer(content: bytes) -> Layer:
    image = read_image(content)
    surface = prepare(image)
    if min(surface.grey.shape) < _LEAST_SIDE or surface.wood.sum() < _LEAST_SIDE**2:
        return Layer(*image.size, None, None, None, _TOO_LITTLE, _TOO_LITTLE)
    zoom = image.width / surface.grey.shape[1]
    vessels = find_vessels(surface)
    rays = find_rays(surface, vessels.spots)
    if vessels.spots and rays.angle is not None and are_split(vessels.spots, rays.angle):
        vessels = find_vessels(without_streaks(surface, rays.angle))
    outlines: list[Outline] | None = None
    if vessels.spots is not None:
        # A pixel's centre lies half a pixel from its corner.
        shapes = (zoom * (vessels.spots.outline.astype(float) + 0.5)).round(2).tolist()
        outlines = [[(x, y) for x, y in shape] for shape in shapes]
    return Layer(
        *image.size,
        vessels=outlines,
        ray_angle=rays.angle and round(rays.angle, 1),
        ray_spacing=rays.spacing and round(zoom * rays.spacing, 2),
        no_vessels="" if outlines else vessels.remark,
        no_rays=rays.remark,
        caution=vessels.remark if outlines else "",
        wood_share=round(float(surface.wood.mean()), 3),
    )
