//! ARC's two charts, where only their values and version are at hand.

mod controller;
mod release;
mod rendering;
mod set;
mod skew;

pub use controller::ControllerChart;
pub use rendering::METADATA_FIELDS;
pub use set::{SetChart, from_values};
pub use skew::{ChartControllers, plain_set_skew, set_chart_skew};

pub const SET_CHART: &str = "gha-runner-scale-set";
pub const CONTROLLER_CHART: &str = "gha-runner-scale-set-controller";
pub const SET_VALUES: &str = "runner set values";
pub const CONTROLLER_VALUES: &str = "runner controller values";
