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

/// An enum whose values have fixed names, read in any letter case.
macro_rules! menu {
    ($(#[$doc:meta])* $menu:ident {
        $($(#[$value_doc:meta])* $value:ident = $name:literal $(| $alias:literal)*,)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
        #[schemars(inline, transform = schemars::transform::RecursiveTransform(list_values))]
        pub enum $menu {
            $($(#[$value_doc])* #[serde(rename = $name)] $value,)*
        }

        impl $menu {
            /// Every value, in the menu's order.
            pub const ALL: &[Self] = &[$(Self::$value),*];
            const NAMES: &[&str] = &[$($name),*];

            /// The value as files spell it.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl fmt::Display for $menu {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl<'de> Deserialize<'de> for $menu {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                $(if same_name(&text, $name) $(|| same_name(&text, $alias))* {
                    return Ok(Self::$value);
                })*
                Err(de::Error::unknown_variant(&text, Self::NAMES))
            }
        }
    };
}

/// Adds a plain `enum` beside the `oneOf` that describes each value, for readers that know only it.
fn list_values(schema: &mut schemars::Schema) {
    if let Some(Value::Array(choices)) = schema.get("oneOf") {
        let values = choices.iter().map(|choice| choice["const"].clone()).collect();
        schema.insert("enum".to_owned(), values);
    }
}

menu! {
    /// When a dividend arrives, and what becomes of it.
    DividendTreatment {
        /// Dividends are left out.
        Ignore = "ignore",
        /// Cash, before the open of the ex-date.
        CashOnExDate = "cash_on_ex_date",
        /// Cash, before the open of the pay date.
        CashOnPayDate = "cash_on_pay_date",
        /// Buys the same security at the close of the ex-date, with no fee.
        ReinvestOnExDate = "reinvest_on_ex_date",
        /// Buys the same security at the close of the pay date, with no fee.
        ReinvestOnPayDate = "reinvest_on_pay_date",
    }
}

menu! {
    /// The prices at which a rebalance fills.
    ExecutionTiming {
        /// The close of the session on which it is decided.
        SameClose = "same_close",
        /// The next session's open.
        NextOpen = "next_open",
        /// The next session's close.
        NextClose = "next_close",
    }
}

menu! {
    /// What an order costs.
    CostModel {
        /// Nothing.
        None = "none",
        /// A share of its value, by default 5 basis points.
        Proportional = "proportional",
        /// An amount for each share, by default $0.005 and at least $1 an order.
        PerShare = "per_share",
        /// A fixed amount, by default $4.95.
        PerOrder = "per_order",
    }
}

menu! {
    /// Whether a part of a share can be held.
    ShareMode {
        /// Sizes are rounded down to whole shares.
        Whole = "whole",
        /// Sizes are not rounded.
        Fractional = "fractional",
    }
}

menu! {
    /// What happens to a rebalance that falls on a day with no session.
    HolidayRule {
        /// It moves to the session after.
        NextSession = "next_session",
        /// It moves to the session before.
        PreviousSession = "previous_session",
        /// It is dropped.
        Skip = "skip",
    }
}

menu! {
    /// How often a policy returns to its targets.
    Rebalance {
        /// Each calendar month.
        Monthly = "monthly",
        /// Each calendar quarter.
        Quarterly = "quarterly",
        /// Each calendar year.
        Annual = "annual" | "annually" | "yearly",
        /// Only the first purchase is made.
        Never = "never",
    }
}

menu! {
    /// The calendar day of each period on which a rebalance is decided.
    RebalanceDay {
        /// Its first.
        First = "first",
        /// Its last.
        Last = "last",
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
        ("dividend_treatment", DividendTreatment::NAMES),
        ("execution_timing", ExecutionTiming::NAMES),
        ("cost_model", CostModel::NAMES),
        ("share_mode", ShareMode::NAMES),
        ("holiday_rule", HolidayRule::NAMES),
    ];

    /// All 360 combinations, with the last key changing fastest.
    pub fn all() -> impl Iterator<Item = Self> {
        fn next_digit<T: Copy>(number: &mut usize, menu: &[T]) -> T {
            let choice = menu[*number % menu.len()];
            *number /= menu.len();
            choice
        }
        let count = Self::MENU.iter().map(|(_, values)| values.len()).product();
        (0..count).map(|mut number| Self {
            holiday_rule: next_digit(&mut number, HolidayRule::ALL),
            share_mode: next_digit(&mut number, ShareMode::ALL),
            cost_model: next_digit(&mut number, CostModel::ALL),
            execution_timing: next_digit(&mut number, ExecutionTiming::ALL),
            dividend_treatment: next_digit(&mut number, DividendTreatment::ALL),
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
