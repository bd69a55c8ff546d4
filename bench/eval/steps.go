package main

import "fmt"

// These write the actions of a solution. A target is a name, or else a target's JSON.

func click(target string) string {
	return fmt.Sprintf(`{"action":"click","target":%s}`, targetJSON(target))
}

func enter(target, text string) string {
	return fmt.Sprintf(`{"action":"type","target":%s,"text":%q}`, targetJSON(target), text)
}

func choose(target, value string) string {
	return fmt.Sprintf(`{"action":"select","target":%s,"value":%q}`, targetJSON(target), value)
}

// spell types into whatever has the focus.
func spell(text string) string { return fmt.Sprintf(`{"action":"type","text":%q}`, text) }

const pressEnter = `{"action":"key","keys":["enter"]}`

// pick chooses a tab, or follows a menu path.
func pick(value string) string { return fmt.Sprintf(`{"action":"select","value":%q}`, value) }

// named is the target of a role and name.
func named(role, name string) string { return fmt.Sprintf(`{"type":%q,"text":%q}`, role, name) }

func targetJSON(target string) string {
	if target[0] == '{' {
		return target
	}
	return fmt.Sprintf(`{"text":%q}`, target)
}

// open clicks a target, and waits for the window or page that has this in its title.
func open(target, title string) string {
	return fmt.Sprintf(`{"action":"click","target":%s,"expect":{"window":%q}}`, targetJSON(target), title)
}
