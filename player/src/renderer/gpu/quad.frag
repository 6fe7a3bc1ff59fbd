// Textures and the result have premultiplied alpha. The vertex shader says what the inputs mean.

uniform sampler2DArray pages;
uniform vec2 origin;
uniform vec2 sense;

in vec2 within;
flat in vec4 first;
flat in vec4 second;
flat in vec4 tint;
flat in vec4 trim;
flat in uvec4 kinds;

out vec4 result;

// Staying half a texel inside the source keeps its neighbors from bleeding in.
vec4 found(vec2 texel) {
    vec2 at = first.xy + clamp(texel, vec2(0.5), first.zw - 0.5);
    return textureLod(pages, vec3(at / vec2(textureSize(pages, 0).xy), second.x), 0.0);
}

// Where to read, so that GL's blend of the four nearest texels gives what the filter asks for.
vec2 filtered(vec2 texel, vec2 footprint) {
    vec2 seam = floor(texel + 0.5);
    vec2 crisp = seam + clamp((texel - seam) / clamp(footprint, 0.0001, 1.0), -0.5, 0.5);
    return kinds.w == SMOOTH ? texel : kinds.w == NEAREST ? floor(texel) + 0.5 : crisp;
}

// A glyph or an image.
vec4 textured(vec2 footprint) {
    bool is_glyph = kinds.x == GLYPH;
    vec2 texel = kinds.x == TILED ? mod(within, first.zw) : within;
    // An image that is made much smaller would glitter as it moves, so it is read in four places.
    bool is_shrunk = SHAPES && max(footprint.x, footprint.y) > 2.0 && kinds.w != NEAREST;
    vec4 near = vec4(footprint, -footprint) / 4.0 + texel.xyxy;
    vec4 color = found(is_shrunk ? near.xy : is_glyph ? texel : filtered(texel, footprint));
    if (is_shrunk) {
        color = (color + found(near.zy) + found(near.xw) + found(near.zw)) / 4.0;
    }
    if (is_glyph) {
        // The outline of an enlarged glyph is where its coverage is one half.
        return tint * clamp((color - 0.5) * second.y + 0.5, 0.0, 1.0);
    }
    return vec4(color.rgb * tint.rgb * (1.0 - trim.a) + trim.rgb * color.a * tint.a, color.a * tint.a);
}

// As if all around the source were clear.
float opacity(vec2 texel) {
    vec2 inside = clamp(min(texel, first.zw - texel) + 0.5, 0.0, 1.0);
    return found(texel).a * inside.x * inside.y;
}

float outline(vec2 texel, float width) {
    float most = 0.0, reach = ceil(width - 0.01);
    for (float y = -reach; y <= reach; y++) {
        for (float x = -reach; x <= reach; x++) {
            float near = width + 1.0 - length(vec2(x, y));
            float weight = kinds.w == SMOOTH ? clamp(near, 0.0, 1.0) : step(0.7, near);
            if (weight > most) {
                most = max(most, weight * opacity(texel + vec2(x, y)));
            }
        }
    }
    // It goes on under a soft edge, or what is behind both would show there.
    return most * (1.0 - smoothstep(0.9, 1.0, opacity(texel)));
}

// How far a point lies outside a rectangle or an ellipse that is made smaller by `inset` on each side.
float outside(vec2 point, float inset) {
    vec2 size = first.xy - inset;
    if (min(size.x, size.y) <= 0.0) {
        return 1.0;
    }
    if (kinds.x == ELLIPSE) {
        vec2 unit = max(abs(point), 0.001) / size;
        return length(unit) * (length(unit) - 1.0) / length(unit / size);
    }
    float radius = max(first.z - inset, 0.0);
    vec2 beyond = abs(point) - size + radius;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

float covered(float outside) {
    return clamp(0.5 - outside, 0.0, 1.0);
}

float progress(vec2 point, vec2 from, vec2 to) {
    return clamp(dot(point - from, to - from) / max(dot(to - from, to - from), 1e-12), 0.0, 1.0);
}

float away(vec2 point, vec2 from, vec2 to) {
    return length(point - from - (to - from) * progress(point, from, to));
}

float turn(vec2 from, vec2 to) {
    return from.x * to.y - from.y * to.x;
}

float stroke() {
    // Neighbors get the very same point, and so agree on which of them draws it.
    vec2 point = (gl_FragCoord.xy - origin) * sense;
    vec2 before = first.xy, from = first.zw, to = second.xy, after = second.zw;
    float own = away(point, from, to);
    bool is_earlier = before != from && away(point, before, from) <= own + 0.003;
    if (is_earlier || away(point, to, after) + 0.003 < own) {
        return 0.0;
    }
    if (kinds.x == STROKE) {
        return covered(own - trim.x) - covered(own + trim.x);
    }
    bool is_at_corner = progress(point, from, to) == 1.0;
    bool is_outside = is_at_corner ? turn(to - from, after - to) >= 0.0 : turn(normalize(to - from), point - from) < 0.005;
    return is_outside ? covered(own - 0.5) : 0.0;
}

void main() {
    vec2 footprint = fwidth(within);
    uint paint = kinds.x;
    if (paint == FILL) {
        result = tint;
    } else if (SHAPES && (paint == RECTANGLE || paint == ELLIPSE)) {
        float filled = covered(outside(within, first.w));
        result = tint * filled + trim * max(covered(outside(within, 0.0)) - filled, 0.0);
    } else if (FULL && (paint == STROKE || paint == FRINGE)) {
        result = tint * stroke();
    } else if (FULL && paint == OUTLINE) {
        result = tint * outline(filtered(within, footprint), second.y);
    } else {
        result = textured(footprint);
    }
    if (kinds.y == ADD) {
        result.a = 0.0;
    }
}
