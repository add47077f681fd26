//! What the judge says to people, from one catalogue for each language.

pub use tiltwise_core::text::Locale;
use tiltwise_core::text::Messages;

pub static MESSAGES: Messages = Messages::new(include_str!("en.json"), include_str!("ko.json"));

/// The text of a key in a locale, with the values that it names: `say!(locale, key, name = value)`.
#[macro_export]
macro_rules! say {
    ($locale:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::MESSAGES.text($locale, $key, &[$((stringify!($name), &$value)),*])
    };
}

#[cfg(test)]
mod tests {
    use tiltwise_core::testing::catalogues;

    use super::{Locale, MESSAGES};

    #[test]
    fn the_catalogues_fit_the_code_and_each_other() {
        catalogues::check(&MESSAGES, &["src", "../cli/src/judge"], &[]);
    }

    #[test]
    fn each_guess_asks_a_question() {
        let mut texts = [Locale::En, Locale::Ko].into_iter().flat_map(|it| MESSAGES.catalogue(it));
        assert_eq!(texts.find(|it| it.0.starts_with("guess") && !it.1.contains('?')), None);
    }
}
