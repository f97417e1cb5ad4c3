// A two-sided Blinn-Phong headlight.
#import params::params

// Below this gradient, squared, a region counts as flat: it has no normal and keeps its colour.
const FLAT: f32 = 1e-10;

fn lit(color: vec3f, gradient: vec3f, view: vec3f) -> vec3f {
    let along = dot(gradient, view);
    let per_length_squared = 1.0 / (dot(gradient, gradient) + FLAT);
    let facing = sqrt((along * along + FLAT) * per_length_squared);
    // The cosine to the power of 32.
    var highlight = along * along * per_length_squared;
    highlight *= highlight;
    highlight *= highlight;
    highlight *= highlight;
    highlight *= highlight;
    return color * (params.ambient + params.diffuse * facing) + params.specular * highlight;
}
