package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"testing"
)

// A header may declare what its condition tests, or make the call whose err it tests. Any other statement has a line of its own, where
// a reader expects it.
func TestHeadersHoldOnlyWhatTheirConditionTests(t *testing.T) {
	sources(t, func(_, _ string, file *ast.File) {
		if ast.IsGenerated(file) {
			return
		}
		for _, statement := range strayStatements(file) {
			t.Errorf("%s: move the statement out of the header, onto a line of its own", positions.Position(statement.Pos()))
		}
	})
}

func TestStrayStatementsAreToldFromTestedOnes(t *testing.T) {
	for header, stray := range map[string]bool{
		"if err := f(); err != nil {}":            false,
		"if v, ok := m[k]; ok {}":                 false,
		"if err = f(); err != nil {}":             false,
		"if r.n, err = f(); err != nil {}":        false,
		"switch n := f(); n {}":                   false,
		"switch n := f(); { case n > 0: }":        false,
		"switch v := f(); v.(type) {}":            false,
		"if n++; n > 3 {}":                        true,
		"if f(); done {}":                         true,
		"if n := f(); done {}":                    true,
		"if n := f(); r.n > 0 {}":                 true,
		"if n = f(); n > 0 {}":                    true,
		"if n, err = 1, f(); err != nil {}":       true,
		"if err = f(); done {}":                   true,
		"if done {} else if n += 2; n > 0 {}":     true,
		"switch n := f(); { case done: use(n) }":  true,
		"switch r.n = f(); value := x.(type) { }": true,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func _() {"+header+"}", parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(strayStatements(file)) > 0; got != stray {
			t.Errorf("%s: stray is %v, want %v", header, got, stray)
		}
	}
}

// strayStatements lists the statements that stand in an if or switch header against the rule.
func strayStatements(file *ast.File) (stray []ast.Stmt) {
	for node := range ast.Preorder(file) {
		statement, conditions := header(node)
		if statement != nil && !feeds(statement, conditions) {
			stray = append(stray, statement)
		}
	}
	return stray
}

// header returns the statement that opens an if or a switch, and what that if or switch tests.
func header(node ast.Node) (statement ast.Stmt, conditions []ast.Node) {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init, []ast.Node{node.Cond}
	case *ast.TypeSwitchStmt:
		return node.Init, []ast.Node{node.Assign}
	case *ast.SwitchStmt:
		if node.Tag != nil {
			return node.Init, []ast.Node{node.Tag}
		}
		for _, clause := range node.Body.List {
			for _, condition := range clause.(*ast.CaseClause).List {
				conditions = append(conditions, condition)
			}
		}
		return node.Init, conditions
	}
	return nil, nil
}

// feeds reports whether the statement declares a variable that a condition uses, or is a call whose err one uses.
func feeds(statement ast.Stmt, conditions []ast.Node) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok {
		return false
	}
	for _, left := range assignment.Lhs {
		variable, ok := left.(*ast.Ident)
		if !ok || !slices.ContainsFunc(conditions, func(condition ast.Node) bool { return uses(condition, variable.Name) }) {
			continue
		}
		if assignment.Tok == token.DEFINE || variable.Name == "err" && len(assignment.Rhs) == 1 {
			return true
		}
	}
	return false
}

// uses reports whether the expression names the variable. A field of the same name does not count.
func uses(expression ast.Node, variable string) bool {
	fields := map[*ast.Ident]bool{}
	for node := range ast.Preorder(expression) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			fields[node.Sel] = true
		case *ast.Ident:
			if node.Name == variable && !fields[node] {
				return true
			}
		}
	}
	return false
}
