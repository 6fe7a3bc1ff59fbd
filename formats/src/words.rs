//! Enums that files and ports spell as words, and counts in a sentence.

use std::fmt::Display;

use crate::types::{Choices, Type};

/// An enum whose values are the words of a choice. The first is the default.
pub trait Word: Copy + Default + PartialEq + 'static {
    const ALL: &[Self];
    /// In the order of [`Self::ALL`].
    const CHOICES: &Choices;
    const TYPE: Type = Type::Choice(Self::CHOICES);

    fn word(self) -> &'static str;

    fn named(word: &str) -> Option<Self>;
}

/// Declares an enum that is a [`Word`], with what messages call it.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident $what:literal { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            #[default]
            $($(#[$doc])* $variant,)+
        }

        impl $crate::Word for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const CHOICES: &$crate::Choices = &$crate::Choices { name: $what, options: &[$($word),+] };

            fn word(self) -> &'static str {
                Self::CHOICES.options[self as usize]
            }

            fn named(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use words;

/// `1 scene`, `2 scenes`, `3 entities`.
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1.into() => format!("1 {noun}"),
        Some(start) if !start.ends_with(['a', 'e', 'o', 'u']) => format!("{count} {start}ies"),
        _ => format!("{count} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::counted;

    #[test]
    fn a_count_has_its_noun_in_the_right_number() {
        let told = [(1, "entity"), (0, "scene"), (2, "entity"), (2, "key")].map(|(count, noun)| counted(count, noun));
        assert_eq!(told, ["1 entity", "0 scenes", "2 entities", "2 keys"]);
    }
}
