// Gives each member of a struct variable a variable of its own.
//
//     %s = variable                         %s0 = variable
//     store (access %s, 0), %x        =>    %s1 = variable
//     %y = load (access %s, 1, %i)          store %s0, %x
//                                           %y = load (access %s1, %i)
//
// A dynamic index keeps a whole variable in memory. After this, it keeps only the member that it goes into, and the
// others can be promoted. Members never overlap. A variable stays whole if its own address escapes.
//
// It is meant to run between two promotions, and splits one level. It costs one walk, and a bounded number of
// instructions for each load or store of a whole struct.

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"
#include "passes/analysis/memory.h"
#include "passes/analysis/values.h"
#include "passes/passes.h"

namespace sheen::passes {
namespace {

using namespace ir;

constexpr uint32_t max_members = 64;

struct Candidate {
    ValueId variable;
    std::vector<ValueId> users;
    bool escapes = false;
};

void rewrite_user(Module& module, ValueId user, Values members) {
    Builder builder(module, Cursor::before(user));
    builder.loc = module[user].loc;
    const std::span<const ValueId> operands = module.operands(user);

    if (module[user].op == Op::Access) {
        const ValueId member = members[module[operands[1]].bits];
        substitute(module, user, operands.size() == 2 ? member : builder.access(member, operands.subspan(2)));
    } else if (module[user].op == Op::Load) {
        ValueList parts;
        for (const ValueId member : members) {
            parts.push_back(builder.load(member));
        }
        substitute(module, user, builder.construct(module[user].type, parts));
    } else {
        for (uint32_t index = 0; index < members.size(); ++index) {
            builder.store(members[index], builder.extract(operands[1], index));
        }
        erase(module, user);
    }
}

void split(Module& module, const Candidate& candidate) {
    Builder builder(module, Cursor::before(candidate.variable));
    builder.loc = module[candidate.variable].loc;
    ValueList members;
    for (const Member& member : module.types.definition(module.type_of(candidate.variable).element).members) {
        members.push_back(builder.variable(member.type));
    }
    for (const ValueId user : candidate.users) {
        rewrite_user(module, user, members);
    }
    erase(module, candidate.variable);
}

}  // namespace

void split_variables(Module& module, const Options& /*options*/) {
    if (!module.may_hold(Op::Variable)) {
        return;
    }
    TypeContents contents(module);
    const auto is_splittable = [&](TypeId type) {
        return module[type].kind == TypeKind::Struct && module.part_count(type) <= max_members &&
               !contents.is_storage_only(type);
    };

    std::vector<Candidate> candidates;
    SideTable<ValueId, uint32_t> numbers;  // Counting from 1.
    for (const ValueId function : module.functions) {
        walk(module, module.body(function), [&](ValueId inst) {
            if (module[inst].op == Op::Variable && is_splittable(module.type_of(inst).element)) {
                candidates.push_back({inst});
                numbers[inst] = static_cast<uint32_t>(candidates.size());
            }
            const std::span<const ValueId> operands = candidates.empty() ? Values() : module.operands(inst);
            for (size_t position = 0; position < operands.size(); ++position) {
                if (const uint32_t number = numbers.get(operands[position]); number != 0) {
                    Candidate& candidate = candidates[number - 1];
                    const bool is_alias = module[inst].op == Op::Access && operands.size() == 1;
                    candidate.escapes =
                        candidate.escapes || is_alias || use_of_pointer(module, inst, position).has(Use::Escapes);
                    candidate.users.push_back(inst);
                }
            }
        });
    }

    for (const Candidate& candidate : candidates) {
        if (!candidate.escapes) {
            split(module, candidate);
        }
    }
}

}  // namespace sheen::passes
