// Which texel of a set an invocation of a fill shader writes. Workgroups are 4 x 4 x 4.

struct Region {
    origin: vec3u,
    end: vec3u,
}

@group(0) @binding(auto) var<uniform> region: Region;

fn texel_of(invocation: vec3u) -> vec3i {
    return vec3i(region.origin + invocation);
}

fn is_filled(texel: vec3i) -> bool {
    return all(vec3u(texel) < region.end);
}
