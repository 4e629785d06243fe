package tuned

// RulesParameter names the rules file.
const RulesParameter = "coll_tuned_dynamic_rules_filename"

// CheckRules reads a rules file as a job would, and returns the job's warnings or its error.
func CheckRules(path string) (warnings []string, err error) {
	_, warnings, err = loadRules(path)
	return warnings, err
}
