// The extinction of clouds in green light, per kilometre. Contents are in g/m^3 and sizes in micrometres.

struct Air {
    pascals: f32,
    kelvins: f32,
    latitude: f32,
}

// Of dry air, in J/(kg K).
const GAS_CONSTANT: f32 = 287.058;
const GRAVITY: f32 = 9.80665;

// For Martin's radius: the width of the size spectrum times the droplets per cm^3.
const SEA: f32 = 0.77 * 50.6;
const LAND: f32 = 0.69 * 313.2;

// In kg/m^3.
fn density(air: Air) -> f32 {
    return air.pascals / (GAS_CONSTANT * air.kelvins);
}

// The kilometres over which pressure falls by a factor of e.
fn scale_height(kelvins: f32) -> f32 {
    return kelvins * (GAS_CONSTANT / GRAVITY / 1000.0);
}

// The standard atmosphere's troposphere, and its tropopause above that.
fn standard_kelvins(pascals: f32) -> f32 {
    return max(288.15 * pow(pascals / 101325.0, 0.190263), 216.65);
}

// A transfer function's opacity as a factor. Its 1 arrives as 0.9999.
fn cloud_share(opacity: f32) -> f32 {
    return opacity / 0.9999;
}

// Hu and Stamnes (1993), at 0.544 micrometres.
fn liquid_extinction(content: f32, radius: f32) -> f32 {
    let large = select(vec3f(963.0, -0.812, -9.98), vec3f(1670.0, -1.03, 0.873), radius < 30.0);
    let fit = select(large, vec3f(1750.0, -1.07, 5.95), radius < 12.5);
    return content * (fit.x * pow(radius, fit.y) + fit.z);
}

// Fu (1996), from 0.52 to 0.57 micrometres. The fit is per metre.
fn ice_extinction(content: f32, size: f32) -> f32 {
    return 1000.0 * content * (2.51805 / size - 3.03108e-5);
}

// Martin, Johnson and Spice (1994).
fn martin_radius(content: f32, droplets: f32) -> f32 {
    return clamp(100.0 * pow(0.2387324 * content / droplets, 1.0 / 3.0), 4.0, 30.0);
}

// Sun and Rikus, as revised in 2001.
fn sun_rikus_size(content: f32, air: Air) -> f32 {
    let by_content = 45.8966 * pow(content, 0.2214) + 0.7957 * pow(content, 0.2535) * (air.kelvins - 83.15);
    return clamp((1.2351 + 0.0105 * (air.kelvins - 273.15)) * by_content, 20.0 + 40.0 * cos(radians(air.latitude)), 155.0);
}
