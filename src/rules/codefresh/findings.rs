//! Builds the findings about a runtime's values, and decides how much each of them proves.

use super::Runtime;
use super::runtime::Delivery;
use crate::finding::Finding;
use crate::rules::Context;
use crate::unknown::Cause;

impl Runtime {
    /// A finding about the value under a dotted key. The value's text is its key, so `81` and `"81"` are one fault.
    pub fn finding(&self, key: &str, message: impl AsRef<str>, remedy: impl AsRef<str>) -> Finding {
        Finding::new(key, self.secret_words.mask(message.as_ref()), self.secret_words.mask(remedy.as_ref()))
            .within(self.values.within.clone())
            .keyed(self.text(key).ok())
            .doubt_if(self.values.may_change(key))
    }

    /// A finding of something missing, which a controller would wait for.
    pub fn absence(&self, key: &str, message: impl AsRef<str>, remedy: impl AsRef<str>) -> Finding {
        self.finding(key, message, remedy).absence().doubt_if(self.delivery != Delivery::Now)
    }

    /// Softens a finding that also rests on these keys, if one of them may yet change.
    pub fn resting_on(&self, keys: &[&str], finding: Finding) -> Finding {
        finding.doubt_if(keys.iter().any(|key| self.values.may_change(key)))
    }

    /// Softens a finding that rests on how Argo CD is set up now, if the same commit may change that.
    ///
    /// Flux applies nothing of a stage until its dry run has passed, so it would never get past such a denial.
    pub fn unless_changed_alongside(&self, finding: Finding, context: &Context<'_>) -> Finding {
        finding.doubt_if(context.request.dry_run && self.delivery == Delivery::Later)
    }

    /// Softens a finding that only stops a first install. A file with no cluster behind it is taken for one.
    pub fn unless_installed(&self, finding: Finding, context: &Context<'_>) -> Finding {
        let may_be_installed = self.is_installed(context).unwrap_or_else(|unknown| unknown.cause != Cause::NotInInput);
        finding.doubt_if(may_be_installed || !self.is_local())
    }
}
