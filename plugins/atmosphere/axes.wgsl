// The pressure axis, on the corner of the box that is leftmost in the picture, and the labels of the graticule
// along the two nearer edges. `axes.rs` writes `legend`.
#import voxbench::frame::frame
#import voxbench::volume::volume

struct Label {
    // Of the way along its edge.
    share: f32,
    width: f32,
    // A byte for each column of dots.
    columns: array<u32, 13>,
}

struct Legend {
    // Where the labels along x, y and z end.
    ends: vec3u,
    // Of the graticule, in degrees; 0 for none.
    spacing: f32,
    labels: array<Label>,
}

const DOTS_HIGH: f32 = 7.0;
const TICK: f32 = 3.0;
// Pictures get a pixel per dot for every so many of their rows.
const ROWS_PER_DOT: f32 = 520.0;

@group(0) @binding(auto) var<storage> legend: Legend;

// Takes unit space to the picture, in homogeneous coordinates.
fn projection() -> mat4x3f {
    let right = frame.ray_origin[0] + frame.ray_direction[0];
    let down = frame.ray_origin[1] + frame.ray_direction[1];
    let ahead = frame.ray_direction[2];
    let inverse = transpose(mat3x3f(cross(down, ahead), cross(ahead, right), cross(right, down))) * (1.0 / dot(right, cross(down, ahead)));
    let rows = mat3x3f(volume.scene_to_unit[0], volume.scene_to_unit[1], volume.scene_to_unit[2]);
    let size = 1.0 / vec3f(rows[0].x, rows[1].y, rows[2].z);
    let corner = inverse * (-volume.scene_to_unit[3] * size - frame.ray_origin[2]);
    // An orthographic picture does not shrink with distance.
    let shrinks = f32(any(frame.ray_direction[0] != vec3f(0.0)));
    let kept = vec3f(1.0, 1.0, shrinks);
    return mat4x3f(inverse[0] * size.x * kept, inverse[1] * size.y * kept, inverse[2] * size.z * kept, vec3f(corner.xy, mix(1.0, corner.z, shrinks)));
}

fn in_picture(to_picture: mat4x3f, position: vec3f) -> vec2f {
    let point = to_picture * vec4f(position, 1.0);
    // What is behind the camera lands far away.
    return select(vec2f(1e7), point.xy / point.z, point.z > 0.0);
}

fn line_cover(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let along = end - start;
    return saturate(1.0 - distance(point, start + along * saturate(dot(point - start, along) / (dot(along, along) + 1e-9))));
}

// One edge's labels, from `first` to `end`, which stand off it towards `outwards`.
fn edge_cover(point: vec2f, to_picture: mat4x3f, start: vec3f, along: vec3f, outwards: vec2f, first: u32, end: u32) -> f32 {
    let dot_size = max(round(f32(frame.size.y) / ROWS_PER_DOT), 1.0);
    var cover = 0.0;
    var last_middle = vec2f(-1e7);
    var last_half = vec2f(0.0);
    for (var index = first; index < end; index++) {
        let foot = in_picture(to_picture, start + legend.labels[index].share * along);
        let half = 0.5 * dot_size * vec2f(legend.labels[index].width, DOTS_HIGH);
        let middle = foot + outwards * (dot(half, abs(outwards)) + (TICK + 3.0) * dot_size);
        // A label that would touch the one before is left out.
        if any(abs(middle - last_middle) > half + last_half + dot_size) {
            last_middle = middle;
            last_half = half;
            cover = max(cover, line_cover(point, foot, foot + outwards * TICK * dot_size));
            let dot_at = (point - round(middle - half)) / dot_size;
            if all(dot_at >= vec2f(0.0)) && all(dot_at * dot_size < 2.0 * half) {
                let at = vec2u(dot_at);
                cover = max(cover, f32((legend.labels[index].columns[at.x / 4u] >> (at.x % 4u * 8u + at.y)) & 1u));
            }
        }
    }
    return cover;
}

// The labels along x or y, on the edge of the floor that is lower in the picture, or else further right.
fn floor_cover(point: vec2f, to_picture: mat4x3f, along: vec3f, first: u32, end: u32) -> f32 {
    let aside = vec3f(along.yx, 0.0);
    let gap = in_picture(to_picture, aside + 0.5 * along) - in_picture(to_picture, 0.5 * along);
    let start = select(vec3f(0.0), aside, gap.y + 0.01 * gap.x > 0.0);
    let edge = in_picture(to_picture, start + along) - in_picture(to_picture, start);
    let normal = vec2f(-edge.y, edge.x) / (length(edge) + 1e-9);
    let away = in_picture(to_picture, start + 0.5 * along) - in_picture(to_picture, vec3f(0.5, 0.5, 0.0));
    return edge_cover(point, to_picture, start, along, select(-normal, normal, dot(normal, away) >= 0.0), first, end);
}

// How much of the pixel around a point the axes cover.
fn axes_cover(point: vec2f) -> f32 {
    let to_picture = projection();
    var corner = vec3f(0.0);
    for (var index = 1u; index < 4u; index++) {
        let other = vec3f(f32(index & 1u), f32(index >> 1u), 0.0);
        corner = select(corner, other, in_picture(to_picture, other).x < in_picture(to_picture, corner).x);
    }
    let up = vec3f(0.0, 0.0, 1.0);
    let foot = in_picture(to_picture, corner);
    let top = in_picture(to_picture, corner + up);
    let on_floor = max(
        floor_cover(point, to_picture, vec3f(1.0, 0.0, 0.0), 0u, legend.ends.x),
        floor_cover(point, to_picture, vec3f(0.0, 1.0, 0.0), legend.ends.x, legend.ends.y),
    );
    let upright = max(line_cover(point, foot, top), edge_cover(point, to_picture, corner, up, vec2f(-1.0, 0.0), legend.ends.y, legend.ends.z));
    // From straight above the axis says nothing.
    return max(on_floor, select(0.0, upright, abs(top.y - foot.y) > 2.0 * DOTS_HIGH && max(top.x, foot.x) < 1e7));
}
