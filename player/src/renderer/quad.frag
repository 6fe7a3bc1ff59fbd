// Textures and the result have premultiplied alpha.

uniform sampler2D sheet;

in vec2 texel;
flat in vec4 bounds;
flat in vec4 tint;
flat in float outline_sharpness;

out vec4 result;

void main() {
    // An enlarged image keeps hard texels, which blend only in the one pixel where two of them meet.
    vec2 seam = floor(texel + 0.5);
    vec2 hard = seam + clamp((texel - seam) / clamp(fwidth(texel), 0.0001, 1.0), -0.5, 0.5);
    bool is_glyph = outline_sharpness > 0.0;
    // Staying half a texel inside the source keeps its neighbors from bleeding in.
    vec2 at = clamp(is_glyph ? texel : hard, bounds.xy, bounds.zw);
    vec4 found = texture(sheet, at / vec2(textureSize(sheet, 0)));
    // The outline of an enlarged glyph is where its coverage is one half.
    result = tint * (is_glyph ? clamp((found - 0.5) * outline_sharpness + 0.5, 0.0, 1.0) : found);
}
