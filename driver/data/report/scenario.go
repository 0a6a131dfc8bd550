package report

// Scenario is a finding's calls as statements of JavaScript, from which a test can be written.
type Scenario struct {
	// Imports has the functions and classes that the code names, each with the dotted path by which
	// an importer of the module reaches it. The path is empty for one that is not exported.
	Imports map[string]string `json:"imports"`
	Setup   []string          `json:"setup,omitempty"`
	// Call is the expression whose outcome the finding describes. It starts with await where it must.
	Call string `json:"call"`
	// Changed names the variables whose values follow the call's own in the finding's results.
	Changed []string `json:"changed,omitempty"`
	// Kept has the variables that the call must leave as they are.
	Kept []Variable `json:"kept,omitempty"`
	// Deadline is the time in milliseconds within which the call gave no result, if it gave none.
	Deadline int64 `json:"deadline,omitempty"`
}

// Variable is a variable of a Scenario, and an expression for its value.
type Variable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
