// The instances of templates. One is made by parsing the template's text again, in a scope that gives the parameters
// their values. As in C++, naming an instance of a struct does not yet do that: its members are made when something
// needs them. And a mistake in a function's signature, or in the arguments of a specialization, only means that the
// template does not suit.
#pragma once

#include <deque>

#include "front/common/expression_parser.h"
#include "front/hlsl/parse/rereader.h"
#include "front/hlsl/templates/patterns.h"

namespace sheen::hlsl {

/// The argument that a value is, which must be a constant. If it is not, that is reported, and it holds the error.
TemplateArgument constant_argument(Unit& unit, Expr* value);

class Templates {
public:
    Templates(Unit& unit, const Outline& outline, Rereader& parser);

    Template& add(Template pattern);
    const std::deque<Template>& all() const { return templates_; }

    // Structs, variables and aliases: instances.cpp.

    /// What `pattern<arguments>` names. It is the error type if that has been reported.
    const Entity* instantiate(Template& pattern, const TemplateArguments& arguments);

    /// Makes the members of an instance of a struct, if that can be done and has not been. Gives `type`, or the error
    /// type if the instance has a mistake. Any other type is left as it is.
    const Type* complete(const Type* type);

    /// `special` is a full or partial specialization.
    void specialize(Template& primary, const Template& special);

    /// `definition` is that of a member of `owner`, or of one of its partial specializations.
    void add_member_definition(Template& owner, const Template& definition);

    // Functions: functions.cpp.

    struct Deduction {
        Routine* routine = nullptr;
        std::string failure;  ///< Why there is none.
    };

    /// The instance of a function that a call with these arguments means.
    Deduction deduce(Template& pattern, const TemplateArguments& given, Exprs arguments);

    /// Gives the instances that were made from its declaration the body that `pattern` now has.
    void note_definition(Template& pattern);

    /// Makes `special` take the place of the instance with its signature, of one of the templates named like `first`.
    void specialize_function(const Entity& first, const TemplateArguments& given, Routine& special);

    /// Whether `left` suits fewer calls with this many arguments than `right` does.
    bool is_more_special(const Template& left, const Template& right, size_t argument_count = SIZE_MAX);

private:
    /// A template, or one of its specializations, with the values of its own parameters.
    struct Source {
        const Template* pattern;
        TemplateArguments arguments;
    };

    /// One way to spell an instance: with its defaults, or without.
    struct Spelling {
        const Template* pattern;
        TemplateArguments arguments;
        Instance* instance;
    };

    class Making;

    // instances.cpp
    Instance* find_or_add(Template& pattern, const TemplateArguments& given);
    Instance* find(const Template& pattern, const TemplateArguments& arguments) const;
    void remember(const Template& pattern, const TemplateArguments& arguments, Instance& instance);
    bool bind(const Template& pattern, TemplateArguments& arguments);
    bool bind_one(const Template& pattern, size_t index, TemplateArguments& arguments);
    Bookmark bookmark(const Template& pattern, size_t position, std::span<const TemplateArgument> arguments,
                      Scope* parent = nullptr);
    const Patterns& patterns_of(const Template& pattern);
    std::optional<TemplateArguments> match_specialization(const Template& special, const Instance& instance);
    Source choose_source(const Instance& instance);
    void make_alias(Instance& instance);
    void make_variable(Instance& instance);
    void make_struct(Instance& instance);
    void define_member(const Template& definition, const Instance& instance);

    // functions.cpp
    Routine* make_function(Template& pattern, const TemplateArguments& arguments);
    bool match_parameter(const Pattern& pattern, const Type* type, TemplateArguments& found, size_t given_count);
    void inherit_defaults(const Instance& instance, Routine& routine);

    Unit& unit_;
    const Outline& outline_;
    Rereader& parser_;
    const Entity error_;
    std::deque<Template> templates_;
    std::deque<Instance> instances_;
    std::deque<Patterns> patterns_;
    std::deque<Spelling> spellings_;
    InternTable<const Spelling*> index_;
};

}  // namespace sheen::hlsl
