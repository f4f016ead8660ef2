//! What the API server said to a write.

use serde_json::Value;

use super::assert_says;
use super::http::Response;

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub body: Value,
    pub warnings: Vec<String>,
}

impl From<Response> for Reply {
    fn from(response: Response) -> Self {
        let warnings = response.headers.iter().filter(|(name, _)| name == "warning");
        let warnings =
            warnings.map(|(_, value)| serde_json::from_str(value.trim_start_matches("299 - ")).unwrap()).collect();
        Self { status: response.status, body: response.json(), warnings }
    }
}

impl Reply {
    pub fn message(&self) -> &str {
        self.body["message"].as_str().unwrap_or_default()
    }

    pub fn text(&self) -> String {
        format!("{}\n{}", self.message(), self.warnings.join("\n"))
    }

    #[track_caller]
    pub fn admitted(self) -> Value {
        assert!(self.status < 300, "expected admission, got {}: {}", self.status, self.text());
        self.body
    }

    /// Admitted with no warning.
    #[track_caller]
    pub fn clean(self) -> Value {
        assert!(self.warnings.is_empty(), "expected no warning, got: {}", self.text());
        self.admitted()
    }

    #[track_caller]
    pub fn warned(self, words: &[&str]) -> Value {
        let warnings = self.warnings.join("\n");
        let body = self.admitted();
        assert_says(&warnings, words);
        body
    }

    #[track_caller]
    pub fn denied(self, words: &[&str]) -> String {
        assert!(
            self.status == 403 && self.message().contains("denied the request"),
            "got {}: {}",
            self.status,
            self.text()
        );
        assert_says(self.message(), words);
        self.message().to_owned()
    }
}
