from plywise.base.variations import MoveNode, MoveTree


def tree_of(*lines):
    tree = MoveTree("any")
    for line in lines:
        parent = 0
        for move in line:
            parent = tree.add(MoveNode(parent, move))
    return tree


def lines_of(tree, index=0):
    """Every line to its end, the main line first."""
    children = [at for at, node in enumerate(tree.nodes) if node.parent == index]
    rests = [line for child in children for line in lines_of(tree, child)] or [""]
    return [tree.nodes[index].move + rest for rest in rests]


def test_a_promotion_goes_up_one_branch_or_all_the_way():
    once, fully = tree_of("ab", "cd", "cef"), tree_of("ab", "cd", "cef")
    once.promote(once.find("cef"))
    fully.promote(fully.find("cef"), to_main_line=True)
    assert (lines_of(once), lines_of(fully)) == (["ab", "cef", "cd"], ["cef", "cd", "ab"])


def test_a_deletion_takes_what_follows_and_leaves_the_rest_with_its_comments():
    tree = tree_of("abc", "ad", "abe")
    tree.comment(tree.find("ad"), "kept")
    tree.delete(tree.find("ab"))
    assert lines_of(tree) == ["ad"]
    assert MoveTree.from_json(tree.to_json()).nodes[-1].comment == "kept"


def test_a_line_may_be_longer_than_python_can_recurse():
    tree = tree_of("a" * 3000, "b")
    tree.promote(tree.find("b"))
    assert tree.find("a" * 3000) == 3001
