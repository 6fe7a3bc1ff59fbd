//! `[ui]` in `spindle.toml`: how the game's UI looks.

use serde::{Deserialize, Serialize};

use crate::text::{Entries, Fields};
use crate::types::Color;
use crate::value::Value;

/// For any length of a theme, in pixels.
const LONGEST: f64 = 1000.0;

/// Declares the theme's keys. A length that is not given follows from the screen's size or from `text_size`.
macro_rules! theme {
    (assets { $($asset:ident),+ } lengths { $($length:ident from $least:literal),+ } colors { $($color:ident = $rgba:literal),+ }) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct Theme {
            $(pub $asset: Option<String>,)+
            $(pub $length: Option<f64>,)+
            $(pub $color: Color,)+
        }

        impl Default for Theme {
            fn default() -> Self {
                Self { $($asset: None,)+ $($length: None,)+ $($color: Color(u32::to_be_bytes($rgba)),)+ }
            }
        }

        impl Theme {
            pub(crate) fn is_valid(&self) -> bool {
                $(self.$length.is_none_or(|it| ($least..=LONGEST).contains(&it)))&&+
            }

            pub(crate) fn read(&mut self, fields: &mut Fields) {
                $(self.$asset = fields.text(stringify!($asset));)+
                $(self.$length = fields.get(stringify!($length), |it| it.number($least..=LONGEST));)+
                $(fields.set(stringify!($color), &mut self.$color, |it| it.color());)+
            }

            pub(crate) fn entries(&self) -> Entries {
                let default = Self::default();
                Entries::default()
                    $(.text(stringify!($asset), self.$asset.as_deref()))+
                    $(.maybe(stringify!($length), self.$length.map(Value::number)))+
                    $(.unless(stringify!($color), self.$color, default.$color, |it| Value::Text(it.to_string())))+
            }
        }
    };
}

theme! {
    assets { font, panel_image, button_image }
    lengths { text_size from 1.0, spacing from 0.0, corner_radius from 0.0, border_width from 0.0, image_border from 0.0 }
    colors {
        text_color = 0xeef1f8ff,
        panel_color = 0x232839f5,
        control_color = 0x39415cff,
        border_color = 0x525c80ff,
        accent_color = 0x5aa9ffff
    }
}
