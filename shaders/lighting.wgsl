// Two-sided Blinn-Phong shading, by a headlight unless `light_direction` is set.
#import params::params

// Below this gradient, squared, a region counts as flat: it has no normal and keeps its colour.
const FLAT: f32 = 1e-10;

// The 16th power of a squared cosine.
fn highlight(squared: f32) -> f32 {
    let fourth = squared * squared;
    let eighth = fourth * fourth;
    let sixteenth = eighth * eighth;
    return sixteenth * sixteenth;
}

// What a white light in the direction `to_light` adds. It reaches only the side that faces it.
fn reflected(color: vec3f, gradient: vec3f, view: vec3f, to_light: vec3f) -> vec3f {
    let length_squared = dot(gradient, gradient);
    let normal = faceForward(gradient, view, gradient) * inverseSqrt(length_squared + FLAT);
    let facing = max(dot(normal, to_light), 0.0) + FLAT / (length_squared + FLAT);
    let halfway = to_light - view;
    let along = dot(normal, halfway);
    let shine = select(0.0, highlight(along * along / (dot(halfway, halfway) + 1e-12)), dot(normal, to_light) > 0.0);
    return color * (params.diffuse * facing) + params.specular * shine;
}

fn lit(color: vec3f, gradient: vec3f, view: vec3f) -> vec3f {
#ifdef FIXED_LIGHT
    return color * params.ambient + reflected(color, gradient, view, normalize(params.light_direction));
#else
    // `reflected` towards the eye, in fewer operations.
    let per_length = inverseSqrt(dot(gradient, gradient) + FLAT);
    let cosine = dot(gradient, view) * per_length;
    let facing = abs(cosine) + FLAT * per_length * per_length;
    return color * (params.ambient + params.diffuse * facing) + params.specular * highlight(cosine * cosine);
#endif
}
