// One instance is one quad of the draw list, drawn as a strip of its four corners. Lengths are in the window's pixels,
// and places are counted from the screen's top left corner.

layout(location = 0) in vec4 top_corners;
layout(location = 1) in vec4 bottom_corners;
layout(location = 2) in vec4 detail;
layout(location = 3) in vec4 source;
layout(location = 4) in uint page;
layout(location = 5) in vec4 color;
layout(location = 6) in vec4 accent;
// Paint, blend mode, whether it is upright, and filter.
layout(location = 7) in uvec4 modes;

// How many pixels one of the screen's is.
uniform vec2 scale;
// Where the screen's corner is in the framebuffer, which way its axes run there, and how large the framebuffer is.
uniform vec2 origin;
uniform vec2 sense;
uniform vec2 framebuffer;

// Of an image, the place in its source. Of a rectangle or an ellipse, the place from its center.
out vec2 within;
// Of an image, its source, and then its page and one more number. Of a rectangle or an ellipse, half its size, its
// radius and its border. Of a stroke, its four points.
flat out vec4 first;
flat out vec4 second;
flat out vec4 tint;
flat out vec4 trim;
flat out uvec4 kinds;

vec2 snapped(vec2 point) {
    return floor(point + 0.5);
}

vec4 premultiplied(vec4 straight) {
    return vec4(straight.rgb * straight.a, straight.a);
}

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 side = corner * 2.0 - 1.0;
    vec2 a = top_corners.xy * scale, b = top_corners.zw * scale;
    vec2 c = bottom_corners.xy * scale, d = bottom_corners.zw * scale;
    uint paint = modes.x;
    bool is_upright = modes.z != 0u;
    vec2 pixel;
    tint = premultiplied(color);
    trim = premultiplied(accent);
    kinds = modes;

    if (FULL && (paint == STROKE || paint == FRINGE)) {
        float reach = detail.x * scale.x;
        vec2 along = b == c ? vec2(1.0, 0.0) : normalize(c - b);
        pixel = (corner.x == 0.0 ? b : c) + (along * side.x + vec2(-along.y, along.x) * side.y) * (reach + 1.0);
        within = vec2(0.0);
        first = vec4(a, b);
        second = vec4(c, d);
        trim = vec4(reach);
    } else if (SHAPES && (paint == RECTANGLE || paint == ELLIPSE)) {
        vec2 center = (a + d) / 2.0, x = normalize(b - a), y = normalize(c - a);
        first = vec4(detail.xy / 2.0, detail.zw) * scale.x;
        // The straight edges of an upright rectangle, and of its border, lie on whole pixels.
        if (paint == RECTANGLE && is_upright && min(first.x, first.y) >= 0.5) {
            vec2 diagonal = x * first.x + y * first.y;
            vec2 from = snapped(center - diagonal + 0.01), to = snapped(center + diagonal + 0.01);
            center = (from + to) / 2.0;
            first.xy = vec2(dot(to - center, x), dot(to - center, y));
            first.zw = vec2(min(first.z, min(first.x, first.y)), first.w < 1.0 ? first.w : floor(first.w + 0.5));
        }
        within = side * (first.xy + 1.0);
        pixel = center + x * within.x + y * within.y;
        second = vec4(0.0);
    } else {
        // An image that is drawn at its own size, or at a multiple, is not blurred by lying between pixels.
        bool snaps = is_upright && modes.w != SMOOTH;
        vec4 span = paint == TILED || paint == OUTLINE ? detail * source.zwzw : vec4(0.0, 0.0, source.zw);
        if (snaps) {
            a = snapped(a), b = snapped(b), c = snapped(c), d = snapped(d);
        }
        if (snaps && paint == TILED) {
            vec2 enlarged = max(vec2(distance(a, b), distance(a, c)), 1.0) / (span.zw - span.xy);
            span += (snapped(span.xy * enlarged) / enlarged - span.xy).xyxy;
        }
        pixel = corner.y == 0.0 ? (corner.x == 0.0 ? a : b) : (corner.x == 0.0 ? c : d);
        within = mix(span.xy, span.zw, corner);
        first = source;
        second = vec4(float(page), paint == OUTLINE ? -span.x : detail.x, 0.0, 0.0);
    }
    gl_Position = vec4((origin + pixel * sense) / framebuffer * 2.0 - 1.0, 0.0, 1.0);
}
