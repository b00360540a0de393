//! Figures with 95% intervals.

use serde::Serialize;

use crate::stats::rounded;

const NORMAL_QUANTILE: f64 = 1.96;
/// Student's, from one degree of freedom on.
const T_QUANTILES: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Estimate {
    pub(super) value: f64,
    /// None for a single sample.
    pub(super) interval: Option<[f64; 2]>,
}

impl Estimate {
    /// The mean of amounts, by Student's t.
    pub(super) fn mean(samples: &[f64]) -> Self {
        Self::around(mean(samples), margin(samples), 0.0)
    }

    /// The change from the mean `before` to the mean `after`, in percent. They are paired, and the interval is
    /// the ratio estimator's.
    pub(super) fn change(before: &[f64], after: &[f64]) -> Option<Self> {
        let base = Some(mean(before)).filter(|&it| it > 0.0)?;
        let ratio = mean(after) / base;
        let residuals: Vec<f64> = before.iter().zip(after).map(|(old, new)| new - ratio * old).collect();
        Some(Self::around(100.0 * (ratio - 1.0), margin(&residuals).map(|it| 100.0 * it / base), -100.0))
    }

    /// The percentage of ones, with Wilson's interval.
    pub(super) fn rate(samples: &[f64]) -> Self {
        let (share, weight) = (mean(samples), NORMAL_QUANTILE.powi(2) / samples.len() as f64);
        let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
        let bound = |sign: f64| rounded(100.0 * (share + weight / 2.0 + sign * margin) / (1.0 + weight));
        Self { value: rounded(100.0 * share), interval: Some([bound(-1.0), bound(1.0)]) }
    }

    fn around(value: f64, margin: Option<f64>, least: f64) -> Self {
        Self {
            value: rounded(value),
            interval: margin.map(|it| [(value - it).max(least), value + it].map(rounded)),
        }
    }
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

fn margin(samples: &[f64]) -> Option<f64> {
    let known = T_QUANTILES.get(samples.len().checked_sub(2)?);
    let (centre, freedom) = (mean(samples), samples.len() as f64 - 1.0);
    let quantile = known.copied().unwrap_or(NORMAL_QUANTILE + 2.38 / freedom + 3.0 / (freedom * freedom));
    let variance = samples.iter().map(|it| (it - centre).powi(2)).sum::<f64>() / freedom;
    Some(quantile * (variance / samples.len() as f64).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(estimate: Estimate) -> (f64, Option<[f64; 2]>) {
        (estimate.value, estimate.interval)
    }

    #[test]
    fn intervals_are_the_textbook_ones() {
        assert_eq!(parts(Estimate::mean(&[10.0, 12.0, 14.0])), (12.0, Some([7.0, 17.0])));
        let twenty: Vec<f64> = (1..=20).map(|it| f64::from(it * 10)).collect();
        assert_eq!(parts(Estimate::mean(&twenty)), (105.0, Some([77.3, 132.7])));
        assert_eq!(parts(Estimate::mean(&[3.0])), (3.0, None));
        assert_eq!(
            parts(Estimate::rate(&[1., 1., 1., 1., 1., 1., 1., 1., 0., 0.])),
            (80.0, Some([49.0, 94.3]))
        );
        assert_eq!(parts(Estimate::rate(&[0.0; 4])), (0.0, Some([0.0, 49.0])));
    }

    #[test]
    fn pairing_takes_out_the_size_of_the_task() {
        let change = |after: [f64; 3]| Estimate::change(&[10.0, 20.0, 90.0], &after).map(parts);
        assert_eq!(change([5.0, 10.0, 45.0]), Some((-50.0, Some([-50.0, -50.0]))));
        assert_eq!(change([6.0, 9.0, 45.0]), Some((-50.0, Some([-56.2, -43.8]))));
        assert_eq!(Estimate::change(&[0.0], &[1.0]), None);
    }
}
