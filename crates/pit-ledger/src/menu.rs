//! The five choices that a request for a backtest leaves open, and their 360 combinations.

use std::fmt;
use std::path::Path;

use pit_base::{Error, Result};
use pit_input::lenient::tidy_keys;
use pit_input::settings;
use pit_input::table::same_name;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;
use strum::{EnumMessage, VariantArray, VariantNames};

/// Enums whose values are written in snake case, and read in any case and with any punctuation.
macro_rules! menus {
    ($($(#[$doc:meta])* $menu:ident $values:tt)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
        #[derive(strum::Display, strum::IntoStaticStr, EnumMessage, VariantArray, VariantNames)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[schemars(inline, transform = schemars::transform::RecursiveTransform(list_values))]
        pub enum $menu $values

        impl<'de> Deserialize<'de> for $menu {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                choose(&String::deserialize(deserializer)?)
            }
        }
    )*};
}

fn choose<T, E: de::Error>(text: &str) -> Result<T, E>
where
    T: Copy + EnumMessage + VariantArray + VariantNames,
{
    let is_named = |value: &T| value.get_serializations().iter().any(|name| same_name(text, name));
    every().find(is_named).ok_or_else(|| E::unknown_variant(text, names::<T>()))
}

/// Every value of a menu, in its order.
pub(crate) fn every<T: Copy + VariantArray>() -> impl Iterator<Item = T> {
    T::VARIANTS.iter().copied()
}

const fn names<T: VariantNames>() -> &'static [&'static str] {
    T::VARIANTS
}

/// Adds a plain `enum` beside the `oneOf` that describes each value, for readers that know only it.
fn list_values(schema: &mut schemars::Schema) {
    if let Some(Value::Array(choices)) = schema.get("oneOf") {
        let values = choices.iter().map(|choice| choice["const"].clone()).collect();
        schema.insert("enum".to_owned(), values);
    }
}

menus! {
    /// When a dividend arrives, and what becomes of it.
    DividendTreatment {
        /// Dividends are left out.
        Ignore,
        /// Cash, before the open of the ex-date.
        CashOnExDate,
        /// Cash, before the open of the pay date.
        CashOnPayDate,
        /// Buys the same security at the close of the ex-date, with no fee.
        ReinvestOnExDate,
        /// Buys the same security at the close of the pay date, with no fee.
        ReinvestOnPayDate,
    }

    /// The prices at which a rebalance fills.
    ExecutionTiming {
        /// The close of the session on which it is decided.
        SameClose,
        /// The next session's open.
        NextOpen,
        /// The next session's close.
        NextClose,
    }

    /// What an order costs.
    CostModel {
        /// Nothing.
        None,
        /// A share of its value, by default 5 basis points.
        Proportional,
        /// An amount for each share, by default $0.005 and at least $1 an order.
        PerShare,
        /// A fixed amount, by default $4.95.
        PerOrder,
    }

    /// Whether a part of a share can be held.
    ShareMode {
        /// Sizes are rounded down to whole shares.
        Whole,
        /// Sizes are not rounded.
        Fractional,
    }

    /// What happens to a rebalance that falls on a day with no session.
    HolidayRule {
        /// It moves to the session after.
        NextSession,
        /// It moves to the session before.
        PreviousSession,
        /// It is dropped.
        Skip,
    }

    /// How often a policy returns to its targets.
    Rebalance {
        /// Each calendar month.
        Monthly,
        /// Each calendar quarter.
        Quarterly,
        /// Each calendar year.
        #[strum(to_string = "annual", serialize = "annually", serialize = "yearly")]
        Annual,
        /// Only the first purchase is made.
        Never,
    }

    /// The calendar day of each period on which a rebalance is decided.
    RebalanceDay {
        /// Its first.
        First,
        /// Its last.
        Last,
    }
}

impl DividendTreatment {
    pub(crate) fn waits_for_pay_date(self) -> bool {
        matches!(self, Self::CashOnPayDate | Self::ReinvestOnPayDate)
    }

    pub(crate) fn reinvests(self) -> bool {
        matches!(self, Self::ReinvestOnExDate | Self::ReinvestOnPayDate)
    }
}

impl ShareMode {
    /// The size that can be traded: in `whole` mode, rounded toward zero, with an allowance of
    /// 1e-9 so that a quotient such as 0.3 / 0.1 counts as 3.
    #[inline]
    pub fn round(self, shares: f64) -> f64 {
        match self {
            // The cast is `floor` without a library call. Floats this large are whole already.
            Self::Whole if shares.abs() < 1e18 => {
                ((shares.abs() + 1e-9) as i64 as f64).copysign(shares)
            }
            _ => shares,
        }
    }
}

/// One choice from each of the five menus.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the schema takes each description from the field's type")]
pub struct Assumptions {
    pub dividend_treatment: DividendTreatment,
    pub execution_timing: ExecutionTiming,
    pub cost_model: CostModel,
    pub share_mode: ShareMode,
    pub holiday_rule: HolidayRule,
}

impl Assumptions {
    /// Each key with the names of its values.
    pub const MENU: [(&str, &[&str]); 5] = [
        ("dividend_treatment", names::<DividendTreatment>()),
        ("execution_timing", names::<ExecutionTiming>()),
        ("cost_model", names::<CostModel>()),
        ("share_mode", names::<ShareMode>()),
        ("holiday_rule", names::<HolidayRule>()),
    ];

    /// All 360 combinations, with the last key changing fastest.
    pub fn all() -> impl Iterator<Item = Self> {
        fn next_digit<T: Copy + VariantArray>(number: &mut usize) -> T {
            let choice = T::VARIANTS[*number % T::VARIANTS.len()];
            *number /= T::VARIANTS.len();
            choice
        }
        let count = Self::MENU.iter().map(|(_, values)| values.len()).product();
        (0..count).map(|mut number| Self {
            holiday_rule: next_digit(&mut number),
            share_mode: next_digit(&mut number),
            cost_model: next_digit(&mut number),
            execution_timing: next_digit(&mut number),
            dividend_treatment: next_digit(&mut number),
        })
    }

    /// The names of the five choices, in the order of [`MENU`](Self::MENU).
    pub fn values(self) -> [&'static str; 5] {
        let places = self.places();
        std::array::from_fn(|key| Self::MENU[key].1[places[key]])
    }

    /// Each choice's place on its menu.
    pub(crate) fn places(self) -> [usize; 5] {
        [
            self.dividend_treatment as usize,
            self.execution_timing as usize,
            self.cost_model as usize,
            self.share_mode as usize,
            self.holiday_rule as usize,
        ]
    }

    /// Reads a JSON or YAML file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_value(settings::read_value(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads plain data. Nothing has a default: a key left out is an error that lists its menu.
    pub fn from_value(value: Value) -> Result<Self> {
        let declared = tidy_keys(value, &Self::MENU.map(|(key, _)| key))?;
        let missing = Self::MENU.iter().filter(|(key, _)| !declared.contains_key(*key));
        let (keys, menus): (Vec<_>, Vec<_>) = missing
            .map(|(key, values)| (format!("`{key}`"), format!("{key}: {}", values.join(", "))))
            .unzip();
        if !keys.is_empty() {
            return Err(Error::new(format!("no choice is declared for {}", keys.join(", ")))
                .hint(format!("choose from the menu\n    {}", menus.join("\n    "))));
        }
        settings::from_value(declared.into())
    }

    /// The JSON Schema of `assumptions.json`.
    pub fn json_schema() -> Value {
        schemars::schema_for!(Self).to_value()
    }
}

impl fmt::Display for Assumptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.values().join(", "))
    }
}
