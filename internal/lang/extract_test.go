package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	// notProduct matches the files that are no part of the executable.
	notProduct = regexp.MustCompile(`_test\.go$|^(testbed|lang)/|test/|testdata/|/sdk/|/gen/`)
	// technical matches the files whose plain Go errors are for bug reports, and need no translation.
	technical = regexp.MustCompile(`^(desktop/.*|ocr|ocr/.*|match|proc)/`)
	// shownFields hold text that a person is shown.
	shownFields = []string{"Detail", "Summary", "Reason", "Changes", "Partial", "Warnings", "Short", "Long"}
	// flagDefiners take a flag's help as their last argument.
	flagDefiners = regexp.MustCompile(`^(Bool|String|StringArray|Int|Uint|Float64|Float64Slice|IntSlice|Duration)VarP?$`)
)

// source is what the product's code says.
type source struct {
	messages map[string]string // the formats that need a translation, each with a package that uses it
	texts    map[string]bool   // every string, as a format
}

func readSource(t *testing.T) source {
	t.Helper()
	parsed := map[string]*ast.File{}
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		name := strings.TrimPrefix(filepath.ToSlash(path), "../")
		if err == nil && strings.HasSuffix(name, ".go") && !notProduct.MatchString(name) {
			parsed[name], err = parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	printers := findPrinters(parsed)
	s := source{messages: map[string]string{}, texts: map[string]bool{}}
	for name, file := range parsed {
		for node := range ast.Preorder(file) {
			s.texts[formatOf(node)] = true
			for _, format := range messagesOf(node, name, printers) {
				if hasWords(format) && (s.messages[format] == "" || packageOf(name) < s.messages[format]) {
					s.messages[format] = packageOf(name)
				}
			}
		}
	}
	return s
}

func packageOf(file string) string { return strings.Split(file, "/")[0] }

func hasWords(format string) bool {
	return regexp.MustCompile(`[A-Za-z]{2}`).MatchString(strings.Join(parseTemplate(format).words, " "))
}

// findPrinters finds the functions with a parameter called format before their variadic one, and gives its position.
// A name that is not exported has its package before it.
func findPrinters(parsed map[string]*ast.File) map[string]int {
	printers := map[string]int{"say": 0, "Say": 0, "Textf": 0} // also as a variable
	for name, file := range parsed {
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			var params []string
			for _, field := range function.Type.Params.List {
				for _, param := range field.Names {
					params = append(params, param.Name)
				}
			}
			if at := len(params) - 2; at >= 0 && params[at] == "format" && params[at+1] == "args" {
				printers[qualify(name, function.Name.Name)] = at
			}
		}
	}
	return printers
}

func qualify(file, function string) string {
	if ast.IsExported(function) || function == "say" {
		return function
	}
	return packageOf(file) + "." + function
}

// messagesOf returns the formats that a call, an assignment or a struct's field puts before a person.
func messagesOf(node ast.Node, file string, printers map[string]int) (formats []string) {
	switch node := node.(type) {
	case *ast.CallExpr:
		from, name := nameOf(node.Fun)
		at, prints := printers[qualify(file, name)]
		switch {
		case from == "fmt" && name == "Errorf", from == "errors" && name == "New":
			if !technical.MatchString(file) {
				return sentencesIn(node.Args[0])
			}
		case flagDefiners.MatchString(name):
			return sentencesIn(node.Args[len(node.Args)-1])
		case prints && at < len(node.Args):
			return []string{formatOf(node.Args[at])}
		}
	case *ast.KeyValueExpr:
		if isShown(node.Key) {
			return sentencesIn(node.Value)
		}
	case *ast.AssignStmt:
		if node.Tok == token.ADD_ASSIGN && isShown(node.Lhs[0]) {
			return []string{formatOf(node)}
		}
		for i, value := range node.Rhs {
			if isShown(node.Lhs[i]) {
				formats = append(formats, sentencesIn(value)...)
			}
		}
	}
	return formats
}

func isShown(field ast.Expr) bool {
	_, name := nameOf(field)
	return slices.Contains(shownFields, name)
}

func nameOf(e ast.Expr) (qualifier, name string) {
	switch e := e.(type) {
	case *ast.Ident:
		return "", e.Name
	case *ast.SelectorExpr:
		_, qualifier = nameOf(e.X)
		return qualifier, e.Sel.Name
	}
	return "", ""
}

// sentencesIn returns the outermost strings of an expression that have more than one word.
func sentencesIn(e ast.Expr) (formats []string) {
	ast.Inspect(e, func(node ast.Node) bool {
		format := formatOf(node)
		if strings.Contains(format, " ") {
			formats = append(formats, format)
		}
		return format == "%s"
	})
	return formats
}

// formatOf returns the format that would print what node makes: "no %s" for "no " + name, and "%s" if it holds no text.
func formatOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(node.Value); err == nil {
			return text
		}
	case *ast.BinaryExpr:
		if node.Op == token.ADD {
			return formatOf(node.X) + formatOf(node.Y)
		}
	case *ast.AssignStmt:
		if node.Tok == token.ADD_ASSIGN {
			return "%s" + formatOf(node.Rhs[0])
		}
	case *ast.CallExpr:
		if _, name := nameOf(node.Fun); name == "Sprintf" {
			return formatOf(node.Args[0])
		}
	}
	return "%s"
}
