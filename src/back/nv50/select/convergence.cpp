// A construct needs a bracket if threads can reach its end at different times. It may only have one if no thread can
// jump out of it past its end, since the stack would bring that thread back. Two ways out are harmless, because the
// stack knows of them: leaving the shader, and a `break` from the innermost loop.
//
// A construct with any other way out goes without, and its threads meet again further on. That only costs time, unless
// a derivative or a barrier may follow. Then those exits go by way of the construct's end instead:
//
//     block ^1 {                          block ^1 {
//         loop {                              %left: bool, %x: i32 = loop ^2 {
//             if %c { exit ^1 7 }   =>            if %c { exit ^2 true, 7 }
//             ...                                 ...
//         }                                   }
//         ...                                 if %left { exit ^1 %x }

#include "back/nv50/select/convergence.h"

#include <utility>

#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/walk.h"

namespace sheen::nv50 {
namespace {

using namespace ir;

bool is_source_of_variation(const Module& module, ValueId value) {
    const Inst& inst = module[value];
    if (inst.op == ir::Op::Load) {
        const spv::StorageClass storage = module.type_of(module.operand(value, 0)).storage;
        return storage != spv::StorageClass::Uniform && storage != spv::StorageClass::PushConstant &&
               storage != spv::StorageClass::UniformConstant;
    }
    return inst.traits().has({ir::Trait::Reads, ir::Trait::Writes, ir::Trait::Convergent});
}

/// A construct counts as varying if a condition anywhere in it does, and then so do its results. A loop's parameters do
/// not follow from that: threads that run together are in the same round.
SideTable<ValueId, bool> find_varying(const Module& module, ValueId function) {
    std::vector<std::pair<ValueId, ValueId>> edges;  // From a cause to what it makes vary.
    std::vector<ValueId> pending;
    const auto feed = [&](Values arguments, Values receivers) {
        for (size_t index = 0; index < arguments.size(); ++index) {
            edges.emplace_back(arguments[index], receivers[index]);
        }
    };

    walk(module, module.body(function), [&](ValueId value) {
        const Inst& inst = module[value];
        if (inst.op == ir::Op::Exit) {
            feed(module.operands(value), module.results(inst.target()));
        } else if (inst.op == ir::Op::Repeat || inst.op == ir::Op::Fallthrough) {
            const uint32_t next = inst.op == ir::Op::Repeat ? 0 : module[inst.parent].position + 1;
            feed(module.operands(value), module[module.regions(inst.target())[next]].parameters);
        } else if (is_source_of_variation(module, value)) {
            pending.push_back(value);
        } else {
            for (const ValueId operand : module.operands(value)) {
                edges.emplace_back(operand, value);
            }
        }

        if (inst.is(ir::Trait::HasRegions)) {
            edges.emplace_back(value, module.enclosing(value));
            for (const ValueId result : module.results(value)) {
                edges.emplace_back(value, result);
            }
            for (const RegionId region : module.regions(value)) {
                for (const ValueId parameter : module[region].parameters) {
                    edges.emplace_back(module.operand(parameter, 0), parameter);
                }
            }
        }
    });
    std::sort(edges.begin(), edges.end());

    SideTable<ValueId, bool> varies(module.value_count());
    while (!pending.empty()) {
        const ValueId value = pending.back();
        pending.pop_back();
        if (!std::exchange(varies[value], true)) {
            auto edge = std::lower_bound(edges.begin(), edges.end(), std::pair(value, ValueId()));
            for (; edge != edges.end() && edge->first == value; ++edge) {
                pending.push_back(edge->second);
            }
        }
    }
    return varies;
}

class Planner {
public:
    Planner(Module& module, ValueId function) : module_(module), function_(function) {}

    Convergence run() && {
        analyse();
        if (!leaky_.empty() && leaky_.front().end <= last_convergent_) {
            for (const Leak& leak : leaky_) {
                if (leak.end <= last_convergent_) {
                    reroute_exits(leak.construct, leak.loop);
                }
            }
            analyse();
        }

        // Outer constructs come first, so a loop is settled before those that break from it.
        walk(module_, module_.body(function_), [&](ValueId value) {
            if (module_[value].is(ir::Trait::HasRegions)) {
                plan_.brackets[value] = bracket_for(value);
            }
        });
        return std::move(plan_);
    }

private:
    /// How control can leave a construct or a region, other than by its end.
    struct Escapes {
        uint32_t farthest = UINT32_MAX;  ///< The least depth of a target, apart from the innermost loop.
        bool breaks = false;
        bool breaks_apart = false;  ///< Some threads may break while others do not.
        bool splits = false;        ///< Threads may come to the end at different times.
    };

    struct Note {
        uint32_t depth = 0;
        uint32_t ways_to_end = 0;  ///< Its exits, and the places where two of its cases meet.
        ValueId loop;              ///< The innermost one around it.
        Escapes escapes;

        bool leaks() const { return escapes.farthest < depth; }
    };

    struct Leak {
        ValueId construct;
        ValueId loop;
        uint32_t end;
    };

    void analyse() {
        plan_.varies = find_varying(module_, function_);
        notes_ = {};
        leaky_.clear();
        position_ = 0;
        last_convergent_ = 0;
        visit(module_.body(function_), 1, {});
    }

    Escapes visit(RegionId region, uint32_t depth, ValueId loop) {
        Escapes all;
        for (const ValueId value : Instructions(module_, region)) {
            const Inst& inst = module_[value];
            ++position_;
            if (inst.traits().has(ir::Trait::Convergent) && inst.op != ir::Op::Demote) {
                last_convergent_ = position_;
            }
            if (inst.op == ir::Op::Fallthrough) {
                ++notes_[inst.target()].ways_to_end;
            } else if (inst.op == ir::Op::Exit) {
                ++notes_[inst.target()].ways_to_end;
                all.breaks = all.breaks || inst.target() == loop;
                all.farthest =
                    inst.target() == loop ? all.farthest : std::min(all.farthest, notes_[inst.target()].depth);
            } else if (inst.is(ir::Trait::HasRegions)) {
                const Note note = visit_construct(value, depth, loop);
                merge(all, {note.escapes.farthest, note.escapes.breaks, note.escapes.breaks_apart,
                            note.escapes.splits && note.leaks()});
            }
        }
        return all;
    }

    static void merge(Escapes& all, const Escapes& more) {
        all = {std::min(all.farthest, more.farthest), all.breaks || more.breaks, all.breaks_apart || more.breaks_apart,
               all.splits || more.splits};
    }

    Note visit_construct(ValueId construct, uint32_t depth, ValueId loop) {
        const bool is_loop = module_[construct].op == ir::Op::Loop;
        const uint32_t start = position_;
        notes_[construct] = {.depth = depth, .loop = loop};

        Escapes escapes{.splits =
                            module_[construct].operand_count > 0 && plan_.varies.get(module_.operand(construct, 0))};
        for (const RegionId region : module_.regions(construct)) {
            merge(escapes, visit(region, depth + 1, is_loop ? construct : loop));
        }
        escapes.breaks_apart = escapes.breaks_apart || (escapes.breaks && escapes.splits);
        if (is_loop) {
            escapes = {.farthest = escapes.farthest, .splits = escapes.splits || escapes.breaks_apart};

            // What comes early in one round comes after all of the round before.
            last_convergent_ = last_convergent_ > start ? position_ : last_convergent_;
        }

        Note& note = notes_[construct];
        note.escapes = escapes;
        if (note.leaks() && has_need(construct)) {
            leaky_.push_back({construct, loop, position_});
        }
        return note;
    }

    bool has_need(ValueId construct) const {
        const Note note = notes_.get(construct);
        if (module_[construct].op == ir::Op::Loop) {
            return note.escapes.splits && note.ways_to_end > 0;
        }
        return note.escapes.splits && note.ways_to_end > 1 && module_[module_[construct].next].op != ir::Op::Return;
    }

    Bracket bracket_for(ValueId construct) const {
        const Note note = notes_.get(construct);
        if (!has_need(construct) || note.leaks() ||
            (note.escapes.breaks && plan_.brackets.get(note.loop) == Bracket::None)) {
            return Bracket::None;
        }
        return module_[construct].op == ir::Op::Loop ? Bracket::Break : Bracket::Join;
    }

    /// Inner constructs go first, so the exits that are made here are found again by the next one out.
    void reroute_exits(ValueId construct, ValueId loop) {
        const uint32_t depth = notes_[construct].depth;
        const ValueId harmless = module_[construct].op == ir::Op::Loop ? ValueId() : loop;
        std::vector<std::pair<ValueId, ValueId>> exits;  // By target.
        for (const RegionId region : module_.regions(construct)) {
            walk(module_, region, [&](ValueId value) {
                if (module_[value].op == ir::Op::Exit && module_[value].target() != harmless) {
                    // A construct that was made here has no depth, and is inside.
                    const uint32_t target_depth = notes_.get(module_[value].target()).depth;
                    if (target_depth != 0 && target_depth < depth) {
                        exits.emplace_back(module_[value].target(), value);
                    }
                }
            });
        }
        std::sort(exits.begin(), exits.end());

        for (auto first = exits.begin(); first != exits.end();) {
            const auto last = std::find_if(first, exits.end(), [&](auto exit) { return exit.first != first->first; });
            reroute(construct, {first, last});
            first = last;
        }
    }

    /// The exits all have one target.
    void reroute(ValueId construct, std::span<const std::pair<ValueId, ValueId>> exits) {
        const ValueId target = exits[0].first;
        const size_t flag = module_.results(construct).size();
        SmallVector<TypeId> types = {module_.types.boolean()};
        for (const ValueId result : module_.results(target)) {
            types.push_back(module_[result].type);
        }
        add_results(module_, construct, types);
        for (const ValueId jump : module_.jumps_to(construct)) {
            if (module_[jump].op == ir::Op::Exit) {
                module_.set_operand(jump, flag, module_.boolean(false));
            }
        }

        // The flags for earlier targets are among the first results, and must be false.
        const ValueList results(module_.results(construct));
        for (const auto& [ignored, jump] : exits) {
            ValueList arguments;
            for (const ValueId result : std::span(results).first(flag)) {
                const TypeId type = module_[result].type;
                arguments.push_back(type == types[0] ? module_.boolean(false) : module_.undef(type));
            }
            arguments.push_back(module_.boolean(true));
            arguments.append(module_.operands(jump));
            module_.set_operands(jump, arguments);
            retarget(module_, jump, construct);
        }

        Builder builder(module_, Cursor::after(construct));
        const ValueId test = builder.if_else(results[flag]);
        builder.cursor = Cursor::end(module_.regions(test)[0]);
        builder.exit(target, std::span(results).subspan(flag + 1));
        builder.cursor = Cursor::end(module_.regions(test)[1]);
        builder.exit(test);
    }

    Module& module_;
    const ValueId function_;
    Convergence plan_;

    SideTable<ValueId, Note> notes_;
    std::vector<Leak> leaky_;  ///< Those that need a bracket and cannot have one, in the order of their ends.
    uint32_t position_ = 0;
    uint32_t last_convergent_ = 0;
};

}  // namespace

Convergence plan_convergence(Module& module, ValueId function) {
    return Planner(module, function).run();
}

}  // namespace sheen::nv50
