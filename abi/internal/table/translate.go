package table

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// A translation is an entry point of another interface than MPICH's, in the making.
type translation struct {
	name             string
	arguments        []argument
	formals, actuals []string
	before, after    strings.Builder
}

var inAdapters = regexp.MustCompile(`^MPI_Status_[gs]et_(source|tag|error)$`)

// translated returns the entry point that translates the arguments of the named form of f, calls the core's, and translates the results.
func (f Function) translated(name string) (string, error) {
	arguments, err := f.arguments(name)
	if err != nil {
		return "", err
	}
	t := translation{name: name, arguments: arguments}
	var variables []string
	for i, a := range arguments {
		cType, actual := t.translate(i)
		t.formals, t.actuals, variables = append(t.formals, cType+" "+a.name), append(t.actuals, actual), append(variables, a.name)
	}
	callee := "own_" + name
	if adapted(name, arguments) {
		callee = "adapted_" + strings.TrimPrefix(name, "MPI_")
	}
	formals := cmp.Or(strings.Join(t.formals, ", "), "void")
	entry := fmt.Sprintf("ROUTED_ENTRY(%[1]s, their_%[1]s, (%s), (%s))\n", name, formals, strings.Join(variables, ", "))
	if inAdapters.MatchString(name) {
		return entry, nil
	}
	return fmt.Sprintf("__attribute__((noinline)) static int their_%s(%s) {\n%s\tint code = %s(%s);\n%s\treturn out_code(code);\n}\n%s",
		name, formals, &t.before, callee, strings.Join(t.actuals, ", "), &t.after, entry), nil
}

// translate returns the type in which the program passes argument i, and what the core gets for it.
func (t *translation) translate(i int) (cType, actual string) {
	a := t.arguments[i]
	theirs, ours := a.coreType, "int"
	if a.pointer {
		theirs = strings.TrimSuffix(theirs, "*")
	}
	if a.handle {
		theirs = "word"
	} else if a.pointer && theirs == "void" {
		theirs = "int"
	}
	if a.handle && a.coreType == "void*" {
		ours = "word" // a file is a pointer in MPICH too
	}
	// In the C below, @ is the argument, and @_ its translation.
	names := strings.NewReplacer("@", a.name, "$as", a.as, "$length", a.length, "$ours", ours, "$limit", a.limit, "$type", a.coreType)
	emit := func(before, actual, after string) string {
		line := func(to *strings.Builder, s string) {
			if s != "" {
				fmt.Fprintf(to, "\t%s\n", names.Replace(s))
			}
		}
		line(&t.before, before)
		line(&t.after, after)
		return names.Replace(actual)
	}
	const status = "struct their_status*"
	switch {
	case a.limit != "":
		return a.coreType, emit("char @_[CORE_$limit + 1]; int @_short = THEIR_$limit < CORE_$limit && @; *@_ = 0;", "@_short ? @_ : @",
			"if (@_short && !code) out_string(@, THEIR_$limit, @_, "+t.lengthAfter(i)+");")
	case a.as == "", a.pointer && a.as == "pvar":
		return a.coreType, a.name
	case a.as == "length" && a.writes:
		return status, emit("MPI_Status @_;", "in_length(&@_, @)", "if (@) out_length(@, &@_);")
	case a.as == "length":
		return status, emit("MPI_Status @_;", "in_length(&@_, @)", "")
	case a.as == "status" && a.length == "":
		return status, emit("MPI_Status @_;", "blank_status(&@_, @)", "if (@) out_status(@, &@_);")
	case a.as == "status":
		return status, emit("ROOM(MPI_Status, @_, @, $length); EACH(@_, $length) blank_status(@_ + i, @);", "@_",
			"EACH(@_, $length) out_status(@ + i, @_ + i); RELEASE(@_, $length);")
	case !a.pointer && a.as == "handle":
		return theirs, emit("", "($type)(word)in_$as(@)", "")
	case !a.pointer:
		return theirs, emit("", "in_$as(@)", "")
	case a.as == "attached":
		return a.coreType, emit("", "@", "if (!code) *(void **)@ = out_$as(*(void **)@);")
	case a.length != "":
		return theirs + "*", emit(t.arrayTranslation(i))
	case !a.reads:
		return theirs + "*", emit("$ours @_ = UNSET;", "@ ? &@_ : NULL", "if (@_ != UNSET) *@ = out_$as(@_);")
	}
	return theirs + "*", emit("$ours @_given = @ ? in_$as(*@) : 0, @_ = @_given;", "@ ? &@_ : NULL", "if (@_ != @_given) *@ = out_$as(@_);")
}

func (t *translation) arrayTranslation(i int) (before, actual, after string) {
	a := t.arguments[i]
	switch {
	case !a.reads:
		before, after = "EACH(@_, @_n) @_[i] = UNSET;", "EACH(@_, @_n) if (@_[i] != UNSET) @[i] = out_$as(@_[i]);"
	case a.as != "request":
		before = "EACH(@_, @_n) @_[i] = in_$as(@[i]);"
	default:
		before = "if (@_) in_requests(@_, @, @_n);"
		if index := i + 1; a.writes && strings.HasSuffix(t.name, "any") {
			after = strings.ReplaceAll("if (@_ && # && *# >= 0 && *# < @_n) out_requests(@ + *#, @_ + *#, 1);", "#", t.arguments[index].name)
		} else if a.writes && t.name != "MPI_Startall" {
			after = "if (@_) out_requests(@, @_, @_n);"
		}
	}
	return "long @_n = $length; ROOM(int, @_, @, @_n); " + before, "@_", after + " RELEASE(@_, @_n);"
}

// lengthAfter returns the argument through which the length of string i is returned, if there is one.
func (t *translation) lengthAfter(i int) string {
	if i+1 < len(t.arguments) && t.arguments[i+1].cType == "int *" {
		return t.arguments[i+1].name
	}
	return "NULL"
}
