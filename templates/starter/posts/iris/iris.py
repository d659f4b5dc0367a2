"""Logistic regression on the iris table. Run it in the folder that holds iris.csv."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# %% Load the table
df = pd.read_csv("iris.csv")
print(df.head())
print(df.describe())

# %% Plot every pair of measurements
sns.pairplot(df, hue="species", markers=["o", "^", "s"])
plt.show()

# %% Setosa or not, from the sepals
sepals = df[["sepal length (cm)", "sepal width (cm)"]]
y = (df["species"] != "setosa").astype(int)

split = train_test_split(sepals, y, test_size=0.3, random_state=2)
X_train, X_test, y_train, y_test = split
sepal_model = LogisticRegression().fit(X_train, y_train)
print(f"sepals: {sepal_model.score(X_test, y_test):.4f}")
print(confusion_matrix(y_test, sepal_model.predict(X_test)))

# %% Setosa or not, from the petals
petals = df[["petal length (cm)", "petal width (cm)"]]

split = train_test_split(petals, y, test_size=0.3, random_state=3)
P_train, P_test, y_train, y_test = split
petal_model = LogisticRegression().fit(P_train, y_train)
print(f"petals: {petal_model.score(P_test, y_test):.4f}")

# %% All three species, from the sepals
train, test = train_test_split(df, test_size=0.3, random_state=3)
species_model = LogisticRegression().fit(train[sepals.columns], train["species"])
accuracy = species_model.score(test[sepals.columns], test["species"])
print(f"three species: {accuracy:.4f}")

# %% All three species, from four standardized measurements
columns = [*sepals.columns, *petals.columns]
scaled_model = make_pipeline(StandardScaler(), LogisticRegression())
scaled_model.fit(train[columns], train["species"])
accuracy = scaled_model.score(test[columns], test["species"])
print(f"all four: {accuracy:.4f}")


# %% The model's parts, in NumPy
def sigmoid(z: np.ndarray) -> np.ndarray:
    small = np.exp(-np.abs(z))
    y: np.ndarray = np.where(z >= 0, 1, small) / (1 + small)
    return y


def cross_entropy(z: np.ndarray, y: np.ndarray) -> float:
    loss_if_one = np.logaddexp(0, -z)
    loss_if_zero = np.logaddexp(0, z)
    return float(np.mean(y * loss_if_one + (1 - y) * loss_if_zero))


def objective(
    w: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    penalty: np.ndarray,
) -> float:
    return cross_entropy(x @ w, y) + float(w @ penalty @ w) / 2


def gradient_descent(
    w: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    penalty: np.ndarray,
    learning_rate: float,
    steps: int,
) -> list[np.ndarray]:
    path = [w]
    for _ in range(steps):
        error = sigmoid(x @ w) - y
        gradient = x.T @ error / len(y) + penalty @ w
        if np.abs(gradient).max() < 1e-9:
            break
        w = w - learning_rate * gradient
        path.append(w)
    return path


# %% Train the petal model with them
x = np.column_stack([np.ones(len(P_train)), P_train])
penalty = np.diag([0, 1, 1]) / len(x)
path = gradient_descent(np.zeros(3), x, y_train.to_numpy(), penalty, 0.5, 50_000)
print(path[-1].round(2))
print(np.append(petal_model.intercept_, petal_model.coef_).round(2))
